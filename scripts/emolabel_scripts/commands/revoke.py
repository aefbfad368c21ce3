from typing import Annotated

import typer

from emolabel_config.errors import EmoLabelError
from emolabel_scripts.options import JsonOption
from emolabel_scripts.output import print_json, say
from emolabel_scripts.study_output import StudyArgument, voice


def revoke(
    study: StudyArgument,
    people: Annotated[
        list[str] | None, typer.Argument(help="Guests to shut out, or named annotators to give a new link.")
    ] = None,
    join_link: Annotated[bool, typer.Option("--join-link", help="Replace the link by which guests join.")] = False,
    as_json: JsonOption = False,
) -> None:
    """End a link to the guests' page. The answers that came by it stay."""
    from emolabel_backend.studies.guests.links import join_url, private_links, revoke_join_link, revoke_link
    from emolabel_backend.studies.session import open_study

    if not (people or join_link):
        raise EmoLabelError("Name someone whose link is to end, or add --join-link.")
    with open_study(study, voice(), to_change=True, sync=False) as session:
        store, name = session.store, session.created().name
        revoked = [revoke_link(store, name, person) for person in people or ()]
        if join_link:
            revoke_join_link(store, name)
        links, new_join_url = private_links(store, name), join_url(store, name)
        session.copy_to_folder()
    if as_json:
        print_json({"links": {person: links.get(person) for person in revoked}, "join_url": new_join_url})
        return
    for person in revoked:
        say(f"The new link of {person}: {links[person]}" if person in links else f"{person} is shut out.")
    if join_link:
        say(f"The new join link: {new_join_url}")
