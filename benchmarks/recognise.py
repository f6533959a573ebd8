"""Speaks English sentences with Piper and recognises them with Whisper, for `benchmarks.speech`.

pip install piper-tts torch transformers
python -m benchmarks.recognise dev.tsv --columns zh,en > dev.whisper.tsv
"""

import argparse
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from piper_tts import PiperVoice
from scipy.signal import resample_poly
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from motet.corpus import read_corpus

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
SAMPLE_RATE = 16_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--pair", default="en-zh")
    parser.add_argument("--columns")
    parser.add_argument("--sentences", type=int, default=100)
    parser.add_argument("--whisper", default="openai/whisper-tiny")
    arguments = parser.parse_args()

    files = [Path(hf_hub_download("rhasspy/piper-voices", VOICE + end)) for end in ("", ".json")]
    voice = PiperVoice.load(*files)
    processor = WhisperProcessor.from_pretrained(arguments.whisper)
    whisper = WhisperForConditionalGeneration.from_pretrained(arguments.whisper)
    examples = read_corpus(arguments.corpus, arguments.pair, arguments.columns)
    step = max(len(examples) // arguments.sentences, 1)
    for said, references in examples[::step][: arguments.sentences]:
        audio = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(said)])
        audio = resample_poly(audio, SAMPLE_RATE, voice.config.sample_rate)
        features = processor(audio, sampling_rate=SAMPLE_RATE, return_tensors="pt").input_features
        tokens = whisper.generate(features, language="en", max_new_tokens=120)
        heard = processor.decode(tokens[0], skip_special_tokens=True).strip()
        print(heard, said, *references, sep="\t", flush=True)


if __name__ == "__main__":
    main()
