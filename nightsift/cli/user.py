"""`nightsift user`."""

from typing import Annotated

from typer import Argument, Option, Typer

from nightsift.cli.options import Json, Yes, installed
from nightsift.cli.output import confirm, print_rows

app = Typer(name="user", help="Add, list, edit and remove users.")

Email = Annotated[str, Argument(metavar="EMAIL")]
Timezone = Annotated[
    str | None, Option(metavar="ZONE", help="Such as Europe/Paris. At first, this machine's.")
]


@app.command()
def add(email: Email, timezone: Timezone = None) -> None:
    """Add a user."""
    from nightsift.users import add_user

    with installed() as installation, installation.database.write() as session:
        user = add_user(session, email, timezone)
    print(f"Added {user.email}, in time zone {user.timezone}.")


@app.command("list")
def list_(as_json: Json = False) -> None:
    """List the users."""
    from storage import users

    with installed() as installation, installation.database.read() as session:
        rows = [{"email": one.email, "timezone": one.timezone} for one in users.everyone(session)]
    print_rows(rows, as_json=as_json, empty="No users yet; `nightsift user add` adds one.")


@app.command()
def edit(
    email: Email,
    new_email: Annotated[
        str | None, Option("--email", metavar="EMAIL", help="A new address.")
    ] = None,
    timezone: Timezone = None,
) -> None:
    """Change a user's address or time zone."""
    from nightsift.users import edit_user, find_user

    with installed() as installation, installation.database.write() as session:
        user = find_user(session, email)
        edit_user(session, user, new_email, timezone, installation.clock())
    print(f"{user.email} is in time zone {user.timezone}.")


@app.command()
def remove(email: Email, yes: Yes = False) -> None:
    """Delete a user, with their topics and collections."""
    from nightsift.users import find_user
    from storage import users

    with installed() as installation:
        with installation.database.read() as session:
            user = find_user(session, email)
        confirm(f"Delete {user.email} with all their topics and collections?", yes)
        with installation.database.write() as session:
            users.remove(session, user.id)
    print(f"Removed {user.email}.")
