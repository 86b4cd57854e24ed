import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlast.base.cache import plain_table
from outlast.base.errors import OutlastError
from outlast.base.files import FolderLock, TextFile, decode, read_bytes, write_atomic
from outlast.base.wording import printable
from outlast.catalogue.cache import cached
from outlast.catalogue.kinds.discovery import Discovery
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.source import BUNDLED, read_table
from outlast.catalogue.structure import unstructure
from tests.support import posix_only

SAVED_AS = [(b"", "utf-8"), (b"\xef\xbb\xbf", "utf-8"), (b"\xff\xfe", "utf-16-le"), (b"\xfe\xff", "utf-16-be")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1", "cp1252"])
def test_text_reads_however_it_was_saved(encoding):
    assert decode("Règle à suivre.\r\n".encode(encoding)) == "Règle à suivre.\r\n"


@given(st.sampled_from([b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"]), st.binary())
def test_any_bytes_can_be_written_back_unchanged(start, rest):
    file = TextFile(start + rest)
    assert file.encode(file.text) == start + rest


@given(st.text(min_size=1).filter(lambda text: text[0] not in "\0\ufeff"), st.sampled_from(SAVED_AS))
def test_unicode_is_never_misread_and_an_edit_keeps_its_encoding(text, saved_as):
    bom, encoding = saved_as
    file = TextFile(bom + text.encode(encoding))
    assert (file.text, file.encode("né")) == (text, bom + "né".encode(encoding))


def test_a_code_page_appended_to_a_file_with_a_byte_order_mark_reads():
    assert decode(b"\xef\xbb\xbfa = 1 # \x93caf\xe9\x94") == "a = 1 # “café”"


@pytest.mark.skipif(os.name != "posix" or os.getuid() != 0, reason="only root can give a file away")
def test_a_replaced_file_keeps_its_owner(tmp_path):
    file = tmp_path / "file"
    file.touch()
    os.chown(file, 65534, 65533)
    write_atomic(file, "new")
    assert (file.stat().st_uid, file.stat().st_gid) == (65534, 65533)


@given(st.text(st.characters(codec=None)))
def test_printable_text_holds_no_control_character(text):
    assert not any(ord(c) < 32 or 127 <= ord(c) < 160 for c in printable(text).replace("\n", "").replace("\t", ""))


@posix_only
def test_a_write_goes_through_a_symlink_and_keeps_the_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o640)
    link.symlink_to("real")
    write_atomic(link, "new")
    assert (link.is_symlink(), real.read_text(), stat.S_IMODE(real.stat().st_mode)) == (True, "new", 0o640)


def test_edits_of_one_file_take_turns(tmp_path):
    file = tmp_path / "count"
    file.write_bytes(b"")

    def add_one(_):
        with FolderLock(file):
            write_atomic(file, read_bytes(file) + b"1")

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(add_one, range(8)))
    assert file.read_bytes() == b"1" * 8


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    file = tmp_path / "folder" / "file"
    write_atomic(file, "old")

    def disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OutlastError, match="file: cannot write: no space left"):
        write_atomic(file, "new")
    assert (file.read_text(), os.listdir(file.parent)) == ("old", ["file"])


def test_a_bundled_table_is_parsed_again_only_when_it_changes(tmp_path):
    source, folder = tmp_path / "words.toml", str(tmp_path / "__pycache__")
    source.write_text("a = 1")
    assert plain_table(str(source), read_table, folder) == plain_table(str(source), pytest.fail, folder) == {"a": 1}
    source.write_text("a = 22")
    assert plain_table(str(source), read_table, folder) == {"a": 22}
    source.unlink()
    with pytest.raises(OutlastError, match=r"words\.toml: "):
        plain_table(str(source), read_table, folder)


def test_the_catalogue_cache_gives_what_parsing_gives_and_heals(tmp_path):
    parsed, file = load_catalogue(BUNDLED), tmp_path / "__pycache__" / "cache"
    cached(lambda: parsed, file=str(file))
    warm = cached(pytest.fail, file=str(file))
    assert warm == parsed
    behaviours = [[unstructure(r.behaviour) for r in each.release("cline").all(Discovery)] for each in (warm, parsed)]
    assert behaviours[0] == behaviours[1]
    for damaged in (file.read_bytes()[:500], b"stale" + file.read_bytes()):
        file.write_bytes(damaged)
        assert cached(lambda: parsed, file=str(file)) is parsed
