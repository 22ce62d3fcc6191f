"""The setup that a page is editing, with its file and its history."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, Generic, NamedTuple
from uuid import uuid4

from shapdash.analyses.base import AnySetup
from shapdash.notes import Choice
from shapdash.options import declared
from shapdash.reports.blocks import Text
from shapdash.reports.report import Report
from shapdash.saved.kept import KeptWork
from shapdash.saved.table_setup import TableSetup
from shapdash.tables.stack.files import File
from shapdash.ui.history import History, Imported, Step
from shapdash.ui.job import JobBoard
from shapdash.ui.memory import return_memory
from shapdash.ui.uploads import Upload

_WORTH_COLLECTING = 1_000_000


class Binding(NamedTuple):
    """What a control shows, and what it does with a change."""

    value: Any
    choose: Callable[[Any], object]


def new_key() -> str:
    """Make a random part for a widget's key.

    It is never a count: after a restart, a browser sends the state of the keys that it knew.
    """
    return uuid4().hex[:8]


@dataclass(eq=False)
class Draft(Generic[AnySetup]):
    """A page's state between runs. The setup is the truth, and controls only show it.

    A grid fed its own output loses edits, so grids start from `seed`, which stays as it is until
    something is loaded. That begins a new generation of widget keys.
    """

    name: str
    first: AnySetup
    """What the page opens on."""
    setup: AnySetup
    seed: AnySetup
    jobs: JobBoard
    """Those of its tab."""
    generation: str = field(default_factory=new_key)
    renewed: dict[str, str] = field(default_factory=dict)
    """For a control that had to start again within a generation, the end of its key."""
    upload: Upload | None = None
    attachments: dict[str, bytes] = field(default_factory=dict)
    """Further files that its setups name, by digest."""
    uploader_key: str = field(default_factory=new_key)
    uploader_files: frozenset[str] = frozenset()
    """The IDs of the files that the uploader lists."""
    imported: Imported | None = None
    history: History = field(default_factory=History)
    is_touched: bool = False
    notice: Text | None = None
    """About the last thing that was loaded. The next edit clears it."""
    work_key: str = field(default_factory=new_key)
    packed: tuple[object, KeptWork] | None = None
    """What was last packed for the browser, and its packed form."""
    resolved: tuple[object, AnySetup] | None = None
    """The key of the setup that was last resolved, and what that made of it."""
    result: Any = None
    report: Report | None = None
    _emptied: Step | None = None
    """An uploader replaces a file by first removing it, which is no step of its own."""

    @property
    def slot(self) -> str:
        """The prefix of the jobs that read its file. Analyses of a table share one."""
        return "table" if isinstance(self.setup, TableSetup) else self.name

    @property
    def to_save(self) -> AnySetup:
        """The setup as it is saved. Whoever saves it accepts the columns on screen."""
        return self.with_guessed_columns(self.setup)

    @property
    def work_id(self) -> str:
        """Its ID among the browser's recent work. Each table that it is used on has its own."""
        data = self.setup.data
        return f"{self.work_key}-{data.example or data.digest[:8]}"

    def begin_other_work(self) -> None:
        """Take a new ID, so that what comes next does not overwrite what the browser has kept."""
        self.work_key = new_key()

    def with_guessed_columns(self, setup: AnySetup) -> AnySetup:
        """Add the columns that were chosen for this setup's file, if it has been resolved."""
        if setup.needs_file and self.resolved and self.resolved[0] == setup.key():
            return setup.with_columns_of(self.resolved[1])
        return setup

    def key(self, *parts: object) -> str:
        """Make a widget's key, which changes whenever a setup is loaded."""
        return "-".join(map(str, (self.name, self.generation, *parts)))

    def change(self, act: Callable[[AnySetup], AnySetup]) -> None:
        """Replace the setup by what `act` makes of it. A real change clears the notice."""
        setup = act(self.setup)
        if setup != self.setup:
            self.is_touched = True
            self.notice = None
        self.setup = setup

    def edit(self, **fields: Any) -> None:
        """Set some of the setup's fields, as the user's own choice."""
        self.change(lambda setup: replace(setup, **fields))

    def reply(self, choice: Choice) -> None:
        """Answer a question or correct a guess, be it about the file or about the analysis."""
        own = declared(type(self.setup))
        about_file = {name: value for name, value in choice.options.items() if name not in own}
        if about_file and self.upload:
            self.upload.choose(Choice(choice.label, about_file))
        rest = {name: value for name, value in choice.options.items() if name in own}
        if rest:
            self.load(self.setup.with_options(rest))

    def bind(self, path: str) -> Binding:
        """Tie a control to a field of the setup, such as "kind" or "terms.pool"."""
        names = path.split(".")
        return Binding(
            reduce(getattr, names, self.setup),
            lambda value: self.change(lambda setup: _with_field(setup, names, value)),
        )

    def load(self, setup: AnySetup, notice: str = "") -> None:
        """Replace the setup and start every control anew, for a change that a grid must show."""
        self.setup = setup
        self.is_touched = True
        self.generation = new_key()
        self.notice = Text(notice, "note") if notice else None
        self.renewed = {}
        self._emptied = None

    def attach(self, upload: Upload | None, *, from_uploader: bool = False) -> None:
        """Swap the page's file, or drop it, and free the memory of a large earlier one."""
        if upload is self.upload:
            return
        is_large = self.upload is not None and self.upload.size > _WORTH_COLLECTING
        self.upload = upload
        if not from_uploader:
            self.uploader_key = new_key()
        if upload is None:
            for step in ("cells", "names", "table"):
                self.jobs.forget(f"{self.slot}-{step}")
        if is_large:
            return_memory()

    def receive(self, upload: Upload | None, *, from_uploader: bool = False) -> None:
        """Take a file from the user. If the setup awaited one, it is read as that one was."""
        self.notice = None
        origin = self.setup.data
        is_swap = self._emptied is not None and self._emptied == self.step
        if upload:
            is_awaited = self.setup.needs_file and not (self.upload or self.imported or is_swap)
            upload.file_options = self.setup.FILE_OPTIONS
            earlier = self.earlier_upload(upload)
            columns = earlier.columns if earlier and earlier.digest == origin.digest else ()
            upload.inherit(origin, is_expected=is_awaited, columns=columns)
            notes = origin.notes_for(upload.digest) if is_awaited else ()
            if notes:
                self.notice = Text(" ".join(notes), "warning")
            if is_swap and self.history.is_at(self.step) and self.history.can_move(-1):
                self.history.position -= 1
            if upload.digest != origin.digest:  # next month's file gets this month's analysis
                self.setup = self.with_guessed_columns(self.setup)
        is_removal = upload is None and self.upload is not None
        self.attach(upload, from_uploader=from_uploader)
        self._emptied = self.step if is_removal else None

    def keep_last_file(self) -> None:
        """Let the last file of a stack take the place of the others, as an unrelated one does."""
        stack = self.upload
        assert stack is not None
        upload = Upload.of(stack.files[-1:])
        upload.file_options, upload.is_unknown = stack.file_options, True
        if self.setup.data.digest == stack.digest:
            self.setup = self.setup.with_data(upload.origin)
        self.attach(upload)

    def earlier_upload(self, upload: Upload) -> Upload | None:
        """Find the file that the page had before this one, while Undo still holds it."""
        steps = self.history.steps[: self.history.position + 1]
        uploads = [self.upload, *(step.upload for step in reversed(steps))]
        return next((earlier for earlier in uploads if earlier and earlier is not upload), None)

    def open(self, setup: AnySetup, files: Sequence[File]) -> None:
        """Load a saved setup, as other work. If it needs a file, it is applied to these."""
        if self.history.steps or self.is_touched:  # a new tab's kept work is no step yet
            self.history.record(self.step)
        self.begin_other_work()
        self.load(setup)
        self.imported = self.result = self.report = None
        self.attach(None)
        if files and setup.needs_file:
            self.receive(Upload.of(files))

    @property
    def step(self) -> Step:
        """The present state, as Undo would keep it."""
        choices = list(self.upload.made) if self.upload else []
        return Step(self.setup, self.upload, choices, self.imported)

    def restore(self, step: Step) -> None:
        """Bring back a step's setup and file, and the choices about reading that file."""
        self.load(step.setup)
        self.imported = step.imported
        self.attach(step.upload)
        if step.upload:
            step.upload.restore(step.choices)

    def forget(self) -> None:
        """Let go of all that the user has brought, with no way back."""
        self.load(self.first)
        self.attach(None)
        self.seed, self.history, self.attachments = self.first, History(), {}
        self.imported = self.packed = self.resolved = self.result = self.report = None

    def move(self, by: int) -> None:
        """Undo with -1, or redo with 1."""
        self.restore(self.history.move(by))

    def cancel(self) -> None:
        """Go back to how things were before a read began."""
        by = -1 if self.history.is_at(self.step) else 0
        if self.history.can_move(by):
            self.move(by)
        else:
            self.attach(None)


def _with_field(whole: Any, path: list[str], value: object) -> Any:
    """Copy nested dataclasses, with a new value in the field that the path leads to."""
    name, *rest = path
    if rest:
        value = _with_field(getattr(whole, name), rest, value)
    return replace(whole, **{name: value})
