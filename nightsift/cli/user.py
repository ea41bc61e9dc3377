"""`nightsift user`."""

from typing import Annotated, Literal, get_args

from typer import Argument, Option, Typer

from nightsift.cli.options import Json, Yes, installed
from nightsift.cli.output import confirm, print_rows
from nightsift.errors import UsageError

app = Typer(name="user", help="Add, list, edit, sign in and remove users.")

Email = Annotated[str, Argument(metavar="EMAIL")]
Timezone = Annotated[
    str | None, Option(metavar="ZONE", help="Such as Europe/Paris. At first, this machine's.")
]
Admin = Annotated[bool | None, Option("--admin/--no-admin", help="May manage users in the app.")]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


@app.command()
def add(email: Email, timezone: Timezone = None, admin: Admin = None) -> None:
    """Add a user. The first is an admin."""
    from nightsift.users import add_user

    with installed() as installation, installation.database.write() as session:
        user = add_user(session, email, timezone, admin=bool(admin))
    print(f"Added {user.email}, in time zone {user.timezone}.")


@app.command("list")
def list_(as_json: Json = False) -> None:
    """List the users."""
    from nightsift.digest.timing import in_words
    from storage import users

    with installed() as installation, installation.database.read() as session:
        rows = [
            {
                "email": one.email,
                "timezone": one.timezone,
                "admin": one.admin,
                "digest": in_words(one),
            }
            for one in users.everyone(session)
        ]
    print_rows(rows, as_json=as_json, empty="No users yet; `nightsift user add` adds one.")


@app.command()
def edit(
    email: Email,
    new_email: Annotated[
        str | None, Option("--email", metavar="EMAIL", help="A new address.")
    ] = None,
    timezone: Timezone = None,
    admin: Admin = None,
    digest: Annotated[
        Literal["daily", "weekly", "never"] | None,
        Option(case_sensitive=False, help="How often it comes."),
    ] = None,
    weekday: Annotated[
        Weekday | None, Option(case_sensitive=False, help="Of a weekly digest. By default, mon.")
    ] = None,
    hour: Annotated[
        int | None,
        Option(metavar="H", min=0, max=23, help="By default, after each run, or 7 if weekly."),
    ] = None,
) -> None:
    """Change a user's address, time zone, role or digest."""
    from nightsift.digest.timing import in_words
    from nightsift.users import edit_user, find_user, set_admin, set_digest
    from storage.tables import Cadence

    if weekday and digest != "weekly":
        raise UsageError("Only a weekly digest has a weekday; add --digest weekly.")
    if hour is not None and digest not in ("daily", "weekly"):
        raise UsageError("The hour is a digest's; add --digest daily or --digest weekly.")
    with installed() as installation, installation.database.write() as session:
        user = find_user(session, email)
        edit_user(session, user, new_email, timezone, installation.clock())
        if admin is not None:
            set_admin(session, user, admin)
        if digest:
            day = get_args(Weekday).index(weekday or "mon") + 1
            set_digest(user, Cadence(digest), hour, day, user.digest_size, installation.clock())
    role = "an admin " if user.admin else ""
    print(f"{user.email} is {role}in time zone {user.timezone}. Digest: {in_words(user)}.")


@app.command()
def link(email: Email) -> None:
    """Print a link that signs a user in to the web app, once, within a day."""
    from nightsift.credentials import PRINTED_LINK, issue
    from nightsift.links import load_links
    from nightsift.users import find_user
    from storage.tables import Proof

    with installed() as installation:
        with installation.database.write() as session:
            user = find_user(session, email)
            secret = issue(session, user, Proof.LINK, installation.clock(), PRINTED_LINK)
        print(load_links(installation).sign_in(secret))


@app.command()
def remove(email: Email, yes: Yes = False) -> None:
    """Delete a user, with their topics and collections."""
    from nightsift.users import find_user, remove_user

    with installed() as installation:
        with installation.database.read() as session:
            user = find_user(session, email)
        confirm(f"Delete {user.email} with all their topics and collections?", yes)
        remove_user(installation, user)
    print(f"Removed {user.email}.")
