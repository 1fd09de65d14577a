"""The tables of `why`, told in sentences."""

from typing import Any

from stresstyp.learnability.statistics import rounded
from stresstyp_db.answers import Table, counted

EXPLAINED_RIVALS = 3


def findings(rivals: Table, settings: Table, unsettled: dict[int, float], error: float | None) -> list[str]:
    """`unsettled` has the mean probability of each system in the runs that settled on none, likeliest first."""
    records = {rival["system_id"]: rival for rival in rivals.records()}
    failed, settled = sum(rivals.column("runs")), [rival for rival in records.values() if rival["settled"]]
    sentences = [sentence for rival in settled[:EXPLAINED_RIVALS] for sentence in _about_rival(rival)]
    if rest := settled[EXPLAINED_RIVALS:]:
        runs = counted(sum(rival["settled"] for rival in rest), "more run")
        sentences.append(f"{runs} settled on {counted(len(rest), 'other system')}.")
    if wavering := failed - sum(rivals.column("settled")):
        shares = [f"{share:.2f} to system {n} ({records[n]['description']})" for n, share in unsettled.items()]
        giving = f", giving on average a probability of {' and '.join(shares)}" if shares else ""
        sentences.append(f"{counted(wavering, 'run')} settled on no system{giving}.")
        if error is not None:
            sentences.append(f"The failed runs' final grammars err on {_percent(error)} of the input.")
    sentences += [_about_setting(setting) for setting in settings.records() if 2 * setting["lost_in"] >= failed]
    if undecided := [f"{s['parameter']}={s['needed']}" for s in settings.records() if 2 * s["open_in"] > failed]:
        sentences.append(f"Needed, but still undecided in most failed runs: {', '.join(undecided)}.")
    return sentences


def _percent(share: float) -> str:
    return f"{rounded(100 * share, 3):g}%"


def _about_rival(rival: dict[str, Any]) -> list[str]:
    runs = counted(rival["settled"], "run")
    if not rival["wrong_words"]:
        return [f"{runs} settled on system {rival['system_id']}, which fits every word, but not surely enough to pass."]
    sentences = [
        f"{runs} settled on system {rival['system_id']} ({rival['description']}).",
        f"That rival errs on {counted(rival['wrong_words'], 'word')}, {_percent(rival['wrong_share'])} of the input.",
    ]
    if rival["stuck"]:
        sentences.append(f"In {counted(rival['stuck'], 'run')} no single change of setting would lower the error.")
    return sentences


def _about_setting(setting: dict[str, Any]) -> str:
    first, last, required = setting["first_lost"], setting["last_lost"], setting["required_by"]
    when = f", typically at iteration {first:,}" if first else ""
    revived = f", and came back now and then until {last:,}" if first and last > 2 * first else ""
    evidence = f"{_percent(required)} of the input requires it" if required else "No single word requires it"
    lost = f"{setting['parameter']}={setting['needed']} was lost in {counted(setting['lost_in'], 'run')}"
    return f"{lost}{when}{revived}. {evidence}."
