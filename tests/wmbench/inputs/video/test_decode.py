"""Whole videos: every frame comes out, upright, in its colours and at its time."""

import struct
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from wmbench.inputs.video.decode import needs_fps, open_video, read_frames
from wmbench.inputs.video.error_messages import NO_END_MARK
from wmbench.utils.errors import RejectedError

from .formats import COUNT, FORMATS, RATE, SIZED, animate, assert_shows, encode, forget_segment_size, pictures, remux

MILLISECOND = Fraction(1, 1000)


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_is_read_by_its_content(tmp_path, name):
    path = FORMATS[name](tmp_path / "видео 1.mp4")
    assert needs_fps(path) == name.startswith(("raw", "npy"))
    video = open_video(path, RATE if needs_fps(path) else 99)
    assert video.time == pytest.approx(np.arange(COUNT) / RATE)
    assert_shows(video, pictures())
    closed = name in {*SIZED, "fragments", "fragments after a first part, long sound"} - {"h264, indexed fragments"}
    assert video.warnings == (() if closed else (NO_END_MARK,))


@pytest.mark.parametrize("container", ["mp4", "matroska"])
@pytest.mark.parametrize("start", [0, 500, 7_200_000])
def test_times_are_the_files_own(tmp_path, container, start):
    stamps = [start + stamp for stamp in (0, 40, 200, 1000)]
    path = encode(tmp_path / "v", container, frames=pictures(4), stamps=stamps, tick=MILLISECOND, options={"bf": "0"})
    assert open_video(path).time == pytest.approx([0, 0.04, 0.2, 1.0])
    assert len(list(read_frames(path))) == 4


@pytest.mark.parametrize("codec", ["libx264", "mpeg4"])
def test_frames_that_an_avi_skips_keep_their_time(tmp_path, codec):
    path = encode(tmp_path / "v.avi", "avi", codec, pictures(4), stamps=[0, 1, 5, 6], options={"bf": "0"})
    assert open_video(path).time == pytest.approx([0, 0.1, 0.5, 0.6])


def test_b_frames_that_are_stamped_in_stored_order_are_put_right(tmp_path):
    def count(index, packet):
        packet.pts = packet.dts = index * packet.duration

    video = open_video(remux(encode(tmp_path / "a.mp4"), tmp_path / "b.mp4", count))
    assert video.time == pytest.approx(np.arange(COUNT) / RATE)
    assert_shows(video, pictures())


def test_repeated_timestamps_are_rejected(tmp_path):
    def repeat(index, packet):
        packet.pts = packet.dts = index // 2 * packet.duration

    with pytest.raises(RejectedError, match="repeated timestamps"):
        open_video(remux(encode(tmp_path / "a.mp4"), tmp_path / "b.mkv", repeat))


@pytest.mark.parametrize(("start", "count"), [(0, 7), (2, 10), (5, 4)])
def test_an_edit_list_is_followed_and_mentioned(tmp_path, start, count):
    content = bytearray(encode(tmp_path / "v.mp4").read_bytes())
    entry, movie, media = content.index(b"elst") + 12, content.index(b"mvhd") + 16, content.index(b"mdhd") + 16
    delay, movie_rate, media_rate = (struct.unpack_from(">I", content, at)[0] for at in (entry + 4, movie, media))
    struct.pack_into(">II", content, entry, count * movie_rate // RATE, delay + start * media_rate // RATE)
    (tmp_path / "v.mp4").write_bytes(content)
    video = open_video(tmp_path / "v.mp4")
    assert_shows(video, pictures()[start : start + count])
    assert f"hides {COUNT - count} of its frames" in video.warnings[0]


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
@pytest.mark.parametrize(("codec", "setting"), [("libx264", "x264-params"), ("libx265", "x265-params")])
@pytest.mark.parametrize("early", [0, 1])
def test_a_copy_that_starts_in_an_open_group_is_not_called_damaged(tmp_path, suffix, codec, setting, early):
    options = {setting: "keyint=4:min-keyint=4:open-gop=1:scenecut=0:b-adapt=0:bframes=3"}
    source, path = encode(tmp_path / "a.mp4", codec=codec, options=options), tmp_path / f"b{suffix}"
    with av.open(str(source)) as old, av.open(str(path), "w") as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        packets = [packet for packet in old.demux(video=0) if packet.size]
        key = [index for index, packet in enumerate(packets) if packet.is_keyframe][2]
        start = packets[key].pts
        for packet in packets[key - early :]:
            packet.pts, packet.dts, packet.stream = packet.pts - start, packet.dts - start, stream
            new.mux(packet)
    assert_shows(open_video(path), pictures()[8:])


def test_a_garbled_note_in_the_stream_is_no_damage_to_the_frames(tmp_path):
    content = bytearray(encode(tmp_path / "v.mp4").read_bytes())
    content[content.index(b"x264 - core") - 17] = 254  # the last byte of the note's length
    (tmp_path / "v.mp4").write_bytes(content)
    assert_shows(open_video(tmp_path / "v.mp4"), pictures())


@pytest.mark.parametrize("piped", [False, True])
def test_a_last_frame_that_is_held_is_no_cut(tmp_path, piped):
    def hold(index, packet):
        packet.duration *= 50 if index == COUNT - 1 else 1

    source = encode(tmp_path / "a.mp4", options={"bf": "0"})
    content = bytearray(remux(source, tmp_path / "b.mkv", hold).read_bytes())
    if piped:
        forget_segment_size(content)
    (tmp_path / "b.mkv").write_bytes(content)
    assert len(open_video(tmp_path / "b.mkv").time) == COUNT


@pytest.mark.parametrize("name", ["h264", "fragments", "vp9", "h264 in avi", "gif"])
def test_data_after_the_end_does_no_harm(tmp_path, name):
    path = FORMATS[name](tmp_path / "v")
    path.write_bytes(path.read_bytes() + b"made with a watermarking tool\0\1\2")
    assert len(open_video(path).time) == COUNT


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("flip", [False, True])
def test_turn_and_flip_tags_are_applied(tmp_path, turns, flip):
    path = encode(tmp_path / "v.mp4", tag=lambda stream: stream.set_display_rotation(90 * turns, hflip=flip))
    shown = np.rot90(pictures(), turns, axes=(1, 2))
    assert_shows(open_video(path), shown[:, :, ::-1] if flip else shown)


def test_a_phones_portrait_tag_turns_clockwise(tmp_path):
    content = bytearray(encode(tmp_path / "v.mov", "mov").read_bytes())
    struct.pack_into(">5i", content, content.index(b"tkhd") + 44, 0, 65536, 0, -65536, 0)
    (tmp_path / "v.mov").write_bytes(content)
    assert_shows(open_video(tmp_path / "v.mov"), np.rot90(pictures(), -1, axes=(1, 2)))


def test_a_slanted_tag_is_rejected(tmp_path):
    with pytest.raises(RejectedError, match="turned by"):
        open_video(encode(tmp_path / "v.mp4", tag=lambda stream: stream.set_display_rotation(30)))


def test_pixels_that_are_not_square_stay_as_stored(tmp_path):
    def stretch(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    assert_shows(open_video(encode(tmp_path / "v.mp4", tag=stretch)), pictures())


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv420p10le"])
@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize(("matrix", "red", "blue"), [(1, 0.2126, 0.0722), (6, 0.299, 0.114)], ids=["709", "601"])
def test_colours_follow_the_tagged_matrix_and_range(tmp_path, pixels, full, matrix, red, blue):
    colour, deep = np.array([220, 40, 90]), pixels != "yuv420p"
    luma = colour @ [red, 1 - red - blue, blue] / 255
    chroma = (colour[[2, 0]] / 255 - luma) / (2 - 2 * np.array([blue, red]))
    values = [255 * luma, *(128 + 255 * chroma)] if full else [16 + 219 * luma, *(128 + 224 * chroma)]
    with av.open(str(tmp_path / "v.mp4"), "w") as file:
        stream = file.add_stream("libx264", rate=RATE, width=32, height=32, pix_fmt=pixels, options={"qp": "0"})
        stream.codec_context.colorspace, stream.codec_context.color_range = matrix, 1 + full
        for _ in range(2):
            frame = av.VideoFrame(32, 32, pixels)
            for plane, value in zip(frame.planes, values, strict=True):
                np.frombuffer(plane, "<u2" if deep else "u1")[:] = round(value * (4 if deep else 1))
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    assert np.abs(next(read_frames(tmp_path / "v.mp4")) - colour).max() <= 3


def test_motion_jpeg_with_exif_tags(tmp_path):
    exif = Image.Exif()
    exif[271] = "maker"
    for number, frame in enumerate(pictures(3)):
        Image.fromarray(frame).save(tmp_path / f"{number}.jpg", exif=exif)
    path = remux(tmp_path / "%d.jpg", tmp_path / "v.mkv", lambda index, packet: None)
    assert_shows(open_video(path), pictures(3))


def test_hdr_is_mentioned(tmp_path):
    path = encode(tmp_path / "v.mp4", options={"x264-params": "transfer=smpte2084"}, pixels="yuv420p10le")
    assert "HDR" in open_video(path).warnings[0]


@pytest.mark.parametrize(("codec", "pixels"), [("libx264", "yuv444p"), ("libvpx-vp9", "yuv420p"), ("mpeg4", "yuv420p")])
def test_odd_sizes(tmp_path, codec, pixels):
    frames = pictures(width=97, height=63)
    assert_shows(open_video(encode(tmp_path / "v.mp4", codec=codec, frames=frames, pixels=pixels)), frames, 8)


def still_stream(count, attached=False):
    def add(file):
        stream = file.add_stream("mjpeg", rate=RATE, width=32, height=32, pix_fmt="yuvj420p")
        if attached:
            stream.disposition = av.stream.Disposition.attached_pic.value
        black = np.zeros((32, 32, 3), np.uint8)
        return [packet for _ in range(count) for packet in stream.encode(av.VideoFrame.from_ndarray(black, "rgb24"))]

    return add


@pytest.mark.parametrize(("container", "attached"), [("mp4", True), ("mp4", False), ("matroska", False)])
def test_a_cover_picture_ahead_of_the_video_is_passed_over(tmp_path, container, attached):
    video = open_video(encode(tmp_path / "v", container, first=still_stream(1, attached)))
    assert_shows(video, pictures())
    assert not video.warnings


def test_a_second_video_is_mentioned(tmp_path):
    video = open_video(encode(tmp_path / "v.mp4", first=still_stream(3)))
    assert (video.size, video.warnings) == ((32, 32), ("The file holds 2 videos. The first is read.",))


def test_tags_in_another_encoding_do_no_harm(tmp_path):
    path = encode(tmp_path / "v.mp4", tag=lambda stream: stream.container.metadata.update(title="cafe"))
    path.write_bytes(path.read_bytes().replace(b"cafe", "café".encode("latin-1")))
    assert len(open_video(path).time) == COUNT


def test_a_change_of_size_is_rejected(tmp_path):
    parts = [encode(tmp_path / "v.h264", "h264", frames=pictures(width=width)).read_bytes() for width in (96, 128)]
    (tmp_path / "v.h264").write_bytes(b"".join(parts))
    with pytest.raises(RejectedError, match="changes size"):
        open_video(tmp_path / "v.h264", RATE)


@pytest.mark.parametrize("container", ["GIF", "WEBP"])
def test_each_frame_of_an_animation_has_its_own_delay(tmp_path, container):
    video = open_video(animate(tmp_path / "v", container, pictures(5), [40, 10, 250, 60, 9000]))
    assert (video.time.tolist(), video.warnings) == ([0, 0.04, 0.05, 0.3, 0.36], ())


@pytest.mark.parametrize("container", ["GIF", "WEBP"])
def test_zero_delays_are_played_as_in_a_browser_and_mentioned(tmp_path, container):
    video = open_video(animate(tmp_path / "v", container, pictures(4), [0, 50, 0, 50]))
    assert video.time.tolist() == [0, 0.1, 0.15, 0.25]
    assert video.warnings[0].startswith("2 frames state no delay")


def test_transparent_pixels_of_a_gif_show_the_frame_before(tmp_path):
    indices = np.zeros((3, 32, 32), np.uint8)
    indices[0], indices[1, :8], indices[2, :, :8] = 1, 2, 3
    palette = np.array([[9, 9, 9], [200, 0, 0], [0, 200, 0], [0, 0, 200]], np.uint8)
    first, *rest = images = [Image.fromarray(frame) for frame in indices]
    for image in images:
        image.putpalette(palette.tobytes())
    first.save(tmp_path / "v.gif", save_all=True, append_images=rest, transparency=0, disposal=1, optimize=False)
    assert np.array_equal(list(read_frames(tmp_path / "v.gif")), palette[np.maximum.accumulate(indices)])


def test_partial_frames_of_a_webp_are_put_together_exactly(tmp_path):
    path = animate(tmp_path / "v.webp", "WEBP", lossless=True, method=0, kmin=0, kmax=0)
    content = path.read_bytes()
    assert content[content.rindex(b"ANMF") + 14] + 1 < 96, "the last frame should be narrower than the canvas"
    assert_shows(open_video(path), pictures(), tolerance=0)


@pytest.mark.parametrize("frames", [pictures(5), pictures(13), pictures(width=128)], ids=["fewer", "more", "wider"])
def test_a_file_that_is_rewritten_after_opening_is_rejected(tmp_path, frames):
    video = open_video(encode(tmp_path / "v.mp4"))
    encode(tmp_path / "v.mp4", frames=frames)
    with pytest.raises(RejectedError, match="changed while"):
        list(video.frames())


def test_a_gif_that_was_saved_without_delays_keeps_every_frame(tmp_path):
    first, *rest = (
        Image.fromarray(frame) for frame in np.random.default_rng(0).integers(0, 255, (6, 48, 64, 3), np.uint8)
    )
    first.save(tmp_path / "v.gif", save_all=True, append_images=rest)
    assert len(list(read_frames(tmp_path / "v.gif"))) == 6
