"""The Model page. Of this analysis, only this folder imports Streamlit."""
