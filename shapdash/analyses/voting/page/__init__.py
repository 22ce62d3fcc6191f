"""The Voting power page. Of this analysis, only this folder imports Streamlit."""
