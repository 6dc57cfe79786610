"""Times speech and pictures, and counts their errors, beside faster-whisper.

Usage: benchmark.py PROGRAMS MODELS. PROGRAMS has tomc and tomc-media. MODELS has a folder for each
of speech-tiny, speech, speech-small and pictures, with the weights and the JSON files from Hugging
Face. It needs `installers/prerequisites.sh media`, and faster-whisper with av 15, torch,
transformers, pypinyin, zhconv and jiwer.
"""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unicodedata
import wave
from collections.abc import Callable
from pathlib import Path

import ctranslate2  # type: ignore[import-not-found]
import faster_whisper  # type: ignore[import-not-found]
import jiwer  # type: ignore[import-not-found]
import pypinyin  # type: ignore[import-not-found]
import zhconv  # type: ignore[import-not-found]

PROGRAMS, MODELS = (Path(argument).resolve() for argument in sys.argv[1:3])
LABELS = Path(__file__).resolve().parents[1] / "bench/labels"
HOME = Path(tempfile.mkdtemp())
ENVIRONMENT = {"HOME": str(HOME), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
SYLLABLES = Path("/usr/share/gcin-voice/ogg")
TONES = str.maketrans("ˊˇˋ˙", "2341")
SPEECH_MODELS = ["speech-tiny", "speech", "speech-small"]
SENTENCES = 16
PICTURES = 40
# These are the emoji of animals and of food. The tests use the ones that are taken out.
EMOJI = sorted({*map(chr, [*range(0x1F400, 0x1F42C), *range(0x1F345, 0x1F370)])} - {*"🐘🍕🍉🐙"})


def shell(line: str) -> None:
    subprocess.run(["sh", "-ec", line], cwd=HOME, check=True, capture_output=True)


def tomc(*arguments: str | Path) -> str:
    command = [PROGRAMS / "tomc", *arguments]
    return subprocess.check_output(
        command, cwd=HOME, env=ENVIRONMENT, text=True, stderr=subprocess.DEVNULL
    )


def sentences_of(language: str, pattern: str) -> list[str]:
    lines = (LABELS / f"written-{language}.tsv").read_text().splitlines()
    texts = [line.split("\t")[-1] for line in lines]
    return random.Random(3).sample(
        [text for text in texts if re.fullmatch(pattern, text)], SENTENCES
    )


def record_english() -> str:
    script = " ".join(sentences_of("english", r"[A-Za-z ,]{50,90}\."))
    (HOME / "script").write_text(script)
    shell("espeak-ng -v en-us -s 150 -f script -w raw.wav; ffmpeg -i raw.wav -ar 16000 english.wav")
    return script


def record_chinese() -> str:
    """One speaker's recorded syllables are joined, with a pause after each sentence."""
    shell("ffmpeg -f lavfi -i anullsrc=cl=mono -t 0.8 pause.ogg")
    files: list[Path] = []
    sentences = sentences_of("chinese", r"[\u4e00-\u9fa5]{12,20}")
    for sentence in sentences:
        for syllable in pypinyin.lazy_pinyin(sentence, style=pypinyin.BOPOMOFO):
            files += [SYLLABLES / syllable.translate(TONES) / "3.ogg"]
        files.append(HOME / "pause.ogg")
    decodings = [
        f"ffmpeg -i {file} -ar 16000 -ac 1 -f s16le - >> raw" for file in files if file.exists()
    ]
    shell("\n".join([*decodings, "ffmpeg -f s16le -ar 16000 -i raw chinese.wav"]))
    return "".join(sentences)


def listen(model: str, file: Path) -> tuple[str, int]:
    """Gives the text, and the worker's peak memory in MiB."""
    worker = subprocess.Popen(
        [PROGRAMS / "tomc-media"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    assert worker.stdin and worker.stdout
    texts: list[str] = []
    start = 0.0
    while start is not None:
        request = {
            "model": str(MODELS / model),
            "media": {"path": str(file), "kind": "Sound"},
            "from": start,
        }
        print(json.dumps({"Listen": request}), file=worker.stdin, flush=True)
        step = json.loads(worker.stdout.readline())["Ok"]
        texts += [piece["text"] for piece in step["pieces"]]
        start = step["next"]
    status = Path(f"/proc/{worker.pid}/status").read_text()
    worker.communicate()
    return " ".join(texts), int(status.split("VmHWM:")[1].split()[0]) // 1024


def listen_with_peer(model: str, file: Path) -> tuple[str, int]:
    """The peer runs in this process, so its memory is not measured."""
    peer = faster_whisper.WhisperModel(str(HOME / model), device="cpu", compute_type="float32")
    segments, _ = peer.transcribe(str(file), beam_size=1, temperature=0)
    return " ".join(segment.text for segment in segments), 0


def error_rate(script: str, heard: str) -> float:
    """Words are counted in English, and characters in Chinese."""

    def units_of(text: str) -> str:
        return " ".join(re.findall(r"[a-z0-9]+|\w", zhconv.convert(text.lower(), "zh-cn")))

    return float(jiwer.wer(units_of(script), units_of(heard)))


def measure_speech() -> None:
    listeners: dict[str, Callable[[str, Path], tuple[str, int]]] = {
        "TOMC": listen,
        "faster-whisper": listen_with_peer,
    }
    for model in SPEECH_MODELS:
        converter = ctranslate2.converters.TransformersConverter(
            str(MODELS / model), copy_files=["tokenizer.json"]
        )
        converter.convert(str(HOME / model))
    for language, script in [("english", record_english()), ("chinese", record_chinese())]:
        file = HOME / f"{language}.wav"
        with wave.open(str(file)) as sound:
            length = sound.getnframes() / sound.getframerate()
        for model in SPEECH_MODELS:
            for name, listener in listeners.items():
                started = time.monotonic()
                heard, memory = listener(model, file)
                per_hour = (time.monotonic() - started) / length * 3600
                errors = error_rate(script, heard)
                print(f"{language} ({length:.0f} s), {model}, {name}:", end=" ")
                print(f"{per_hour:.0f} s an hour, {errors:.1%} errors, {memory} MiB")


def measure_memory() -> None:
    """Both recordings have the same twelve stretches of speech, and silence between them."""
    for minutes in [5, 60]:
        shell(f"ffmpeg -y -t 10 -i english.wav -af apad=whole_dur={minutes * 5} part.flac")
        shell(f"ffmpeg -stream_loop 11 -i part.flac {minutes}.flac")
        _, memory = listen("speech-tiny", HOME / f"{minutes}.flac")
        print(f"{minutes} minutes, speech-tiny: {memory} MiB")


def measure_pictures() -> None:
    chosen = random.Random(1).sample(EMOJI, PICTURES * 2)
    (HOME / "v").mkdir()
    for number, emoji in enumerate(chosen[:PICTURES]):
        markup = f'<span font="Noto Color Emoji 150">{emoji}</span>'
        shell(f"convert -background white pango:'{markup}' v/{number}.png")
    tomc("settings", "--resources", "performance")
    tomc("vault", "add", "v")
    tomc("model", "install", "pictures", "--from", MODELS / "pictures")
    started = time.monotonic()
    while tomc("jobs"):
        time.sleep(0.5)
    print(f"{PICTURES / (time.monotonic() - started):.1f} pictures a second")

    pipe = subprocess.PIPE
    server = subprocess.Popen(
        [PROGRAMS / "tomc", "mcp"], stdin=pipe, stdout=pipe, env=ENVIRONMENT, text=True
    )

    def ask(method: str, parameters: object) -> str:
        assert server.stdin and server.stdout
        print(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}),
            file=server.stdin,
            flush=True,
        )
        return str(server.stdout.readline())

    ask(
        "initialize",
        {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "bench", "version": "1"},
        },
    )
    firsts, times = [], []
    for emoji in chosen:
        started = time.monotonic()
        answer = ask(
            "tools/call",
            {
                "name": "search_memory",
                "arguments": {"name": "v", "query": unicodedata.name(emoji).lower()},
            },
        )
        times.append(time.monotonic() - started)
        results = json.loads(answer)["result"]["structuredContent"]["results"]
        firsts.append(results[0]["file"] if results else None)
    server.communicate()
    right = sum(first == f"{number}.png" for number, first in enumerate(firsts[:PICTURES]))
    print(f"First for its name: {right} of {PICTURES}")
    print(f"Nothing for an absent name: {firsts[PICTURES:].count(None)} of {PICTURES}")
    print(f"The first search: {times[0]:.2f} s. Later ones: {sorted(times)[PICTURES]:.2f} s")


try:
    measure_speech()
    measure_memory()
    measure_pictures()
finally:
    shutil.rmtree(HOME)
