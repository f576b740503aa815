import pytest

import feelbench as fb
from feelbench.editing import text_files


def test_saving_keeps_links_and_modes(tmp_path):
    file, link = tmp_path / "a.json", tmp_path / "link.json"
    file.write_text("1")
    file.chmod(0o640)
    link.symlink_to(file)
    text_files.save({str(link): "\ufeff2\r\n"})
    assert text_files.read(file) == "\ufeff2\r\n"
    assert link.is_symlink()
    assert file.stat().st_mode & 0o777 == 0o640


def test_a_file_that_is_not_utf_8_is_refused_and_kept(hopper_file):
    latin = b"// caf\xe9\n" + hopper_file.read_bytes()
    hopper_file.write_bytes(latin)
    best = fb.tune(hopper_file, {"far": 15}, "speed")

    with pytest.raises(fb.Error, match=r"hopper\.json: only UTF-8"):
        best.write()
    assert hopper_file.read_bytes() == latin
