import typer

from stresstyp_cli.options import answers
from stresstyp_db.questions.ot_rank import ot_rank
from stresstyp_db.writing.ot_learn import ot_learn

app = typer.Typer(help="Learn Optimality Theory grammars from your own tableaux.", no_args_is_help=True)
app.command("learn")(answers(ot_learn))
app.command("rank")(answers(ot_rank))
