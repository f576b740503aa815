import pytest

from feelbench.studio.workspace import RefusedError, Workspace


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "game" / "a.json"
    path.parent.mkdir()
    path.write_text("1")
    return path


@pytest.fixture
def workspace(file):
    return Workspace(str(file))


def test_a_drag_is_one_step_and_undo_goes_back_past_a_save(workspace, file):
    for text in ("2", "3"):
        workspace.edit({str(file): text}, gesture="drag")
    workspace.save()
    workspace.undo()
    assert (workspace.text(str(file)), workspace.can_undo) == ("1", False)
    assert workspace.unsaved == [str(file)]
    workspace.redo()
    assert (workspace.text(str(file)), file.read_text(), workspace.unsaved) == ("3", "3", [])


def test_a_file_with_no_edits_follows_the_disk(workspace, file):
    file.write_text("theirs")
    assert workspace.poll()
    assert (workspace.text(str(file)), workspace.unsaved) == ("theirs", [])
    assert not workspace.poll()


def test_saving_never_overwrites_a_change_on_disk_unasked(workspace, file):
    workspace.edit({str(file): "mine"})
    file.write_text("theirs")
    with pytest.raises(RefusedError, match=r"a\.json has changed on disk"):
        workspace.save()
    assert file.read_text() == "theirs"
    workspace.resolve_conflicts(reload=False)
    workspace.save()
    assert file.read_text() == "mine"


def test_edits_dropped_by_a_reload_come_back_with_undo(workspace, file):
    workspace.edit({str(file): "mine"})
    file.write_text("theirs")
    workspace.poll()
    workspace.resolve_conflicts(reload=True)
    assert workspace.text(str(file)) == "theirs"
    workspace.undo()
    assert workspace.text(str(file)) == "mine"


def test_a_new_file_does_not_replace_one_that_appeared_meanwhile(workspace, file):
    new = file.with_name("b.json")
    workspace.edit({str(new): "mine"})
    new.write_text("theirs")
    with pytest.raises(RefusedError, match="changed on disk"):
        workspace.save()


def test_nothing_outside_the_folder_is_written_even_through_a_link(workspace, file, tmp_path):
    (file.parent / "out").symlink_to(tmp_path)
    for path in (tmp_path / "b.json", file.parent / "../b.json", file.parent / "out/b.json"):
        with pytest.raises(RefusedError, match="outside the scenario's folder"):
            workspace.edit({str(path): "2"})
