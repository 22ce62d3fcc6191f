"""A tab without a browser: it speaks Streamlit's protocol, at a tenth of the cost."""

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.browser.driver import PATIENCE_MS


class SocketTab:
    def __init__(self, stack, base, address):
        """It closes with `stack`."""
        self.base, self.address, self.file = base, address, None
        self.http = requests.Session()
        self.http.trust_env = False
        # The server drops an idle connection after 5 s, and unlike a browser this does not retry.
        self.http.headers["Connection"] = "close"
        self.http.get(f"{base}/_stcore/health")
        self.http.headers["X-Xsrftoken"] = self.http.cookies["_streamlit_xsrf"]
        stream = f"{base.replace('http', 'ws', 1)}/_stcore/stream"
        opening = connect(stream, subprotocols=["streamlit"], max_size=None, proxy=None)
        self.socket = stack.enter_context(opening)
        self.run(BackMsg())

    def run(self, message):
        """Returns the page's Markdown, once its script has finished."""
        message.rerun_script.page_name = self.address
        self.socket.send(message.SerializeToString())
        self.text, self.elements = "", []
        while not (reply := self._receive()).HasField("script_finished"):
            element = reply.delta.new_element
            self.elements.append(element)
            self.text += f"{element.markdown.body}\n"
            self.session = reply.new_session.initialize.session_id or getattr(self, "session", "")
            if reply.HasField("navigation"):
                self.navigation = reply.navigation
            assert not element.HasField("exception")
        return self.text

    def widget_id(self, kind, label):
        return next(getattr(e, kind).id for e in self.elements if getattr(e, kind).label == label)

    def upload(self, label, name, data):
        request = BackMsg(file_urls_request={"file_names": [name], "session_id": self.session})
        self.socket.send(request.SerializeToString())
        while not (reply := self._receive()).HasField("file_urls_response"):
            pass
        if self.file:
            self.http.delete(self.base + self.file.delete_url).raise_for_status()
        (self.file,) = reply.file_urls_response.file_urls
        self.http.put(
            self.base + self.file.upload_url, files={name: (name, data)}
        ).raise_for_status()
        message = BackMsg()
        state = message.rerun_script.widget_states.widgets.add(
            id=self.widget_id("file_uploader", label)
        )
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(data), file_id=self.file.file_id, file_urls=self.file
        )
        return self.run(message)

    def _receive(self):
        return ForwardMsg.FromString(self.socket.recv(PATIENCE_MS / 1000))
