"""Navigation. Run with `streamlit run app.py`."""

import streamlit as st

from shapdash.ui.site import PAGES, set_up_page, warm_up_kernels


def main() -> None:
    set_up_page()
    pages = [
        st.Page(page.script, title=page.title, icon=page.icon, url_path=page.address)
        for page in PAGES
    ]
    st.navigation(pages, position="top").run()
    warm_up_kernels()


# As an App, a first visit to /voting comes through here too, instead of straight to pages/.
app = st.App(main)

if __name__ == "__main__":
    main()
