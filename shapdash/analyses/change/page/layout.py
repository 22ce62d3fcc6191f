"""What the Change page's groups of controls share."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

CHOOSE = "Choose a column"


def control_row() -> DeltaGenerator:
    """Make a place for controls that stand side by side."""
    return st.container(horizontal=True, wrap=False, gap="small")
