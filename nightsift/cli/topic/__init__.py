"""`nightsift topic`."""

from typer import Typer

from nightsift.cli.topic import define, show, state

app = Typer(name="topic", help="Add, list, show, edit, pause, resume and remove topics.")
for _command in (
    define.add,
    show.list_,
    show.show,
    define.edit,
    state.pause,
    state.resume,
    state.remove,
):
    app.command(_command.__name__.rstrip("_"))(_command)
