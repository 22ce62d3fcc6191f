"""The Team bonus page. Of this analysis, only this folder imports Streamlit."""
