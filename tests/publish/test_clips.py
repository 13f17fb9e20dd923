"""Only the quoted span of real audio inside audio_root is published."""

import os
import socket

import pytest
from publish.call_support import heard, pitch_at, write_audio

from typer_app.publish import audio_files
from typer_app.publish import clips as module
from typer_app.publish.clips import AudioSpan, Clips
from typer_app.publish.draft import Draft
from typer_app.settings import SiteSettings


@pytest.fixture
def folder(tmp_path):
    write_audio(tmp_path / "root" / "call.wav", 10, second_channel=1000)
    write_audio(tmp_path / "secret.wav", 3)
    return tmp_path


def publishing(folder, *spans, audio="clips"):
    """The published file of each span, and the build's notes."""
    clips = Clips(
        folder, SiteSettings(transcripts="all", audio=audio, audio_root="root"), folder / "kept"
    )
    draft, addresses = Draft(folder / "draft"), [clips.address(span) for span in spans]
    clips.publish(draft)
    assert len(set(filter(None, addresses))) == len(draft.files)
    return [each and folder / "draft" / each for each in addresses], " ".join(clips.notes())


@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3"])
def test_a_clip_is_its_span_of_its_channel(folder, suffix):
    import soundfile

    soundfile.write(folder / f"root/copy.{suffix}", *soundfile.read(folder / "root/call.wav"))
    spans = [AudioSpan(f"copy.{suffix}", channel, 4, 7) for channel in (0, 1)]
    (first, second), notes = publishing(folder, *spans)
    assert heard(first) == (3, pitch_at(4), pitch_at(6))
    assert (heard(second), notes) == ((3, 1000, 1000), "")


def test_a_file_is_published_whole_only_if_it_is_no_longer_than_its_utterance(folder, monkeypatch):
    (fitting, longer), notes = publishing(
        folder, *(AudioSpan("call.wav", 0, end=s) for s in (10, 3))
    )
    assert (heard(fitting)[0], longer) == (10, None)
    assert "1 clip could not be cut, because the words are only part of the file" in notes
    monkeypatch.setattr(module, "LONGEST", 5)
    assert publishing(folder, AudioSpan("call.wav"), AudioSpan("call.wav", 0, 1, 9))[0] == [
        None,
        None,
    ]


def test_a_clip_is_cut_once_and_dropped_when_nothing_quotes_it(folder, monkeypatch):
    spellings = ["call.wav", "root/call.wav", str(folder / "root/call.wav")]
    found, _ = publishing(folder, *(AudioSpan(each, 0, 1, 2) for each in spellings))
    assert len(set(found)) == 1
    monkeypatch.delattr(audio_files, "cut")
    assert publishing(folder, AudioSpan("call.wav", 0, 1, 2))[0][0].is_file()
    publishing(folder)
    assert list((folder / "kept").iterdir()) == []


def test_a_changed_recording_is_cut_again(folder):
    publishing(folder, AudioSpan("call.wav", 1, 1, 2))
    write_audio(folder / "root/call.wav", 9, second_channel=2000)
    assert heard(publishing(folder, AudioSpan("call.wav", 1, 1, 2))[0][0])[1] == 2000


@pytest.mark.parametrize(
    "path", ["../secret.wav", "{folder}/secret.wav", "link.wav", "up/secret.wav"]
)
def test_nothing_outside_the_root_is_read(folder, path):
    (folder / "root/link.wav").symlink_to(folder / "secret.wav")
    (folder / "root/up").symlink_to(folder)
    found, notes = publishing(folder, AudioSpan(path.format(folder=folder)))
    assert (found, "leads outside audio_root" in notes) == ([None], True)


@pytest.mark.parametrize(
    "path", ["secret.wav", "absent.wav", ".", "pipe.wav", "a\0b", "x" * 5000, "sox call.wav - |"]
)
def test_what_is_no_file_in_the_root_is_counted_as_not_found(folder, path):
    os.mkfifo(folder / "root/pipe.wav")
    found, notes = publishing(folder, AudioSpan(path))
    assert (found, "the file is not in audio_root" in notes) == ([None], True)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("notes.wav", "a password"),
        ("empty.wav", ""),
        ("list.wav", "ffconcat version 1.0\nfile call.wav\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n{secret}\n#EXT-X-ENDLIST\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n{server}\n#EXT-X-ENDLIST\n"),
    ],
)
def test_text_and_playlists_are_not_audio(folder, name, text):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.wav"
        (folder / "root" / name).write_text(
            text.format(secret=folder / "secret.wav", server=address)
        )
        found, notes = publishing(folder, AudioSpan(name, 0, 0, 1), AudioSpan(address))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert (found, "is not audio" in notes) == ([None, None], True)


def test_a_span_past_the_end_or_on_an_absent_channel_has_no_clip(folder):
    assert (
        publishing(folder, AudioSpan("call.wav", 0, 20, 22), AudioSpan("call.wav", 2, 1, 2))[0]
        == [None] * 2
    )


def test_without_the_setting_or_the_decoder_there_is_no_clip(folder, monkeypatch):
    assert publishing(folder, AudioSpan("call.wav"), audio="none") == ([None], "")
    monkeypatch.setattr(module, "find_spec", lambda name: None)
    found, notes = publishing(folder, AudioSpan("call.wav"))
    assert (found, "CLONE[audio]" in notes) == ([None], True)
