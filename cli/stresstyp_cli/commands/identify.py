from typing import Any

from stresstyp_cli.options import adapts
from stresstyp_cli.output import Destination
from stresstyp_db.answers import Answer
from stresstyp_db.presentation.formats import Format
from stresstyp_db.questions.identify import SYSTEMS_ON_SCREEN, identify
from stresstyp_db.store import Store


@adapts(identify)
def command(store: Store, destination: Destination, **arguments: Any) -> Answer:
    if not destination.file and destination.format in (None, Format.TABLE):
        arguments.setdefault("top", SYSTEMS_ON_SCREEN)
    return identify(store, **arguments)
