import pytest
from typer.testing import CliRunner

from app.cli import cli
from app.cli.demo import directory_to_serve
from app.errors import InputError
from app.settings import Settings
from app.tables.building import Options, build
from app.tables.storage.directory import ModelDirectory
from tests.importing.views import intervals


def test_several_files_make_one_model(tmp_path):
    (tmp_path / "staff.csv").write_text("Name,Team\nAda,Web\n")
    (tmp_path / "on_call.csv").write_text("Who,From,To\nAda,2024-07-01T08:00Z,2024-07-01T16:00Z\n")
    files = [str(tmp_path / name) for name in ("staff.csv", "on_call.csv")]
    result = CliRunner().invoke(cli, ["build", *files, "--time-zone", "+02:00", "--out", str(tmp_path / "m")])
    assert "2 facts" in result.output
    facts = ModelDirectory(tmp_path / "m").facts()
    assert ([table.name for table in facts.tables], facts.zone) == (["staff", "on call"], "+02:00")
    assert facts.degree(facts.entity_number("Ada")) == 2


def test_tables_are_served_from_a_directory_of_their_own(tmp_path):
    files = [tmp_path / name for name in ("staff.csv", "sites.csv")]
    files[0].write_text("Name,Team\nAda,Web\n")
    files[1].write_text("Team,Site\nWeb,Leeds\n")
    settings = Settings(cache_dir=tmp_path / "cache")
    served = directory_to_serve(files, settings)
    assert [table.name for table in ModelDirectory(served).facts().tables] == ["staff", "sites"]
    assert directory_to_serve([served], settings) == served


def test_a_directory_remembers_its_flags_and_aliases(tmp_path):
    source, aliases, out = (tmp_path / name for name in ("t.csv", "aliases.csv", "model"))
    source.write_text("Name,Date\nAda,03/04/2012\n")
    aliases.write_text("Ada,Countess\n")
    build(source, out, Options(day_first=True, aliases=aliases))
    aliases.unlink()
    source.write_text("Name,Date\nAda,05/06/2013\n")
    for _ in range(2):
        assert "--day-first" in build(source, out).text()
        facts = ModelDirectory(out).facts()
        assert (intervals(facts.tables[0])[0][0], facts.aliases) == ("2013-06-05", [(0, "Countess")])
    build(source, out, Options(day_first=False))
    assert intervals(ModelDirectory(out).facts().tables[0])[0][0] == "2013-05-06"
    with pytest.raises(InputError, match="--day-first or --month-first"):
        build(source, out, Options(forget=True))


def test_a_remembered_flag_that_no_longer_fits_is_named(tmp_path):
    source = tmp_path / "t.csv"
    source.write_text("Name,Seen\nAda,2012\n")
    build(source, tmp_path / "model", Options(date="Seen"))
    source.write_text("Name,Year\nAda,2012\n")
    with pytest.raises(InputError, match=r"As in the last build: --date Seen \(--forget"):
        build(source, tmp_path / "model")


def test_types_are_remembered_column_by_column(tmp_path):
    (tmp_path / "t.csv").write_text("Name,Room,Desk\nAda,101,7\n")

    def built(flag):
        return CliRunner().invoke(
            cli, ["build", str(tmp_path / "t.csv"), "--type", flag, "--out", str(tmp_path / "m")]
        )

    built("Room=name")
    assert "--type Room=name" in built("Desk=text").output
    built("desk=name")
    assert [column.type for column in ModelDirectory(tmp_path / "m").facts().tables[0].columns] == [
        "name"
    ] * 3
    assert "The types are name, number" in str(built("Room=label").exception)
