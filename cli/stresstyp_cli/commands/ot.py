import typer

from stresstyp_cli.options import answers
from stresstyp_db.questions.ot_predict import ot_predict
from stresstyp_db.questions.ot_rank import ot_rank
from stresstyp_db.questions.ot_stored import ot_runs
from stresstyp_db.questions.ot_tableaux import ot_tableaux
from stresstyp_db.questions.ot_typology import ot_typology
from stresstyp_db.writing.ot_learn import ot_learn

app = typer.Typer(help="Rank and weight constraints on your own tableaux.", no_args_is_help=True)
app.command("learn")(answers(ot_learn))
app.command("predict")(answers(ot_predict))
app.command("rank")(answers(ot_rank))
app.command("typology")(answers(ot_typology))
app.command("tableaux")(answers(ot_tableaux))
app.command("runs")(answers(ot_runs))
