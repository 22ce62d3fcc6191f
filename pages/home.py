import streamlit as st

from shapdash.analyses import analyses, lesson
from shapdash.ui.site import preload_charts

st.title("Who deserves how much of this result?", anchor=False)
st.container(key="finding").markdown(
    "shapdash splits a shared result between those who produced it: parties, team-mates or the "
    "columns of your data. Each gets their Shapley value, which is what they add on average over "
    "every order in which they could have joined."
)
st.space("small")
with st.grid(3, min_column_width=260):
    for page in [*(analysis.link for analysis in analyses()), lesson.LINK]:
        with st.card(page.question, icon=page.icon):
            st.markdown(page.summary)
            st.page_link(
                page.script,
                label=f"**{page.title}**",
                icon=":material/arrow_forward:",
                icon_position="right",
            )
preload_charts()
