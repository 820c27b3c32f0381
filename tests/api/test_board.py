from grn_dash.api.board import Board, Snapshot
from grn_dash.workspace.store import Workspace


def test_a_pin_that_one_tab_removes_while_another_saves_stays_removed(tmp_path):
    workspace = Workspace(tmp_path)
    for title in ("kept", "removed"):
        Board(workspace).add(Snapshot(title, {}, 1, "", "", [], [], False, [], "", "", {}, {}))
    one, other = Board(workspace), Board(workspace)
    one.remove(one.pins[1].id)
    other.save()
    board = Board(workspace)
    assert [board.snapshot(pin).title for pin in board.pins] == ["kept"]
