"""Tiny models in Hugging Face's formats, made on the spot."""

import io
import json

import sentencepiece
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from tests.corpus import dialogue_pairs

PAIRS = dialogue_pairs(1500)
CHINESE, ENGLISH = map(list, zip(*PAIRS, strict=True))
_SHAPE = {
    "d_model": 64,
    "encoder_layers": 1,
    "decoder_layers": 2,
    "encoder_attention_heads": 4,
    "decoder_attention_heads": 4,
    "encoder_ffn_dim": 128,
    "decoder_ffn_dim": 128,
    "max_position_embeddings": 512,
    "scale_embedding": True,
    "init_std": 0.1,
}


def _sentencepiece(file, texts, size):
    written = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_writer=written,
        vocab_size=size,
        hard_vocab_limit=False,
        character_coverage=1.0,
        minloglevel=2,
    )
    file.write_bytes(written.getvalue())
    processor = sentencepiece.SentencePieceProcessor(str(file))
    return [processor.id_to_piece(id) for id in range(3, len(processor))]


def _vocabulary(file, tokens):
    file.write_text(json.dumps({token: id for id, token in enumerate(dict.fromkeys(tokens))}))
    return str(file)


def _saved(folder, model_class, config, tokenizer):
    torch.manual_seed(0)
    model_class(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    (folder / "README.md").write_text("---\nlicense: cc-by-4.0\n---\n")
    return folder


def marian(folder):
    """English to Chinese, laid out as OPUS-MT's en-zh: language tokens, and `<pad>` last."""
    folder.mkdir()
    source, target = folder / "source.spm", folder / "target.spm"
    pieces = [*_sentencepiece(source, ENGLISH, 200), *_sentencepiece(target, CHINESE, 250)]
    languages = [">>cmn<<", ">>cmn_Hans<<", ">>cmn_Hant<<", ">>yue_Hans<<"]
    vocabulary = _vocabulary(folder / "vocab.json", ["</s>", "<unk>", *pieces, *languages, "<pad>"])
    tokenizer = transformers.MarianTokenizer(
        str(source), str(target), vocabulary, source_lang="eng", target_lang="zho"
    )
    pad = tokenizer.pad_token_id
    ids = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0}
    config = transformers.MarianConfig(vocab_size=pad + 1, **ids, **_SHAPE)
    return _saved(folder, transformers.MarianMTModel, config, tokenizer)


def m2m100(folder):
    folder.mkdir()
    pieces = _sentencepiece(file := folder / "sentencepiece.bpe.model", CHINESE + ENGLISH, 400)
    vocabulary = _vocabulary(folder / "vocab.json", ["<s>", "<pad>", "</s>", "<unk>", *pieces])
    tokenizer = transformers.M2M100Tokenizer(vocabulary, str(file))
    size = max(tokenizer.lang_token_to_id.values()) + 1 + tokenizer.num_madeup_words
    config = transformers.M2M100Config(vocab_size=size, **_SHAPE)
    return _saved(folder, transformers.M2M100ForConditionalGeneration, config, tokenizer)


def _trained_tokenizer():
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    special = ["<s>", "<pad>", "</s>", "<unk>"]
    trainer = trainers.BpeTrainer(vocab_size=350, special_tokens=special, show_progress=False)
    tokenizer.train_from_iterator(CHINESE + ENGLISH, trainer)
    return tokenizer


def nllb(folder):
    trained = json.loads(_trained_tokenizer().to_str())["model"]
    tokenizer = transformers.NllbTokenizer(trained["vocab"], [*map(tuple, trained["merges"])])
    config = transformers.M2M100Config(vocab_size=len(tokenizer), **_SHAPE)
    return _saved(folder, transformers.M2M100ForConditionalGeneration, config, tokenizer)


def encoder(folder, config_class=transformers.BertConfig, spread=0.02):
    tokenizer = _trained_tokenizer()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    wrapped = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, unk_token="<unk>")
    sizes = {"hidden_size": 48, "num_attention_heads": 4, "intermediate_size": 96}
    config = config_class(
        vocab_size=len(wrapped), num_hidden_layers=3, max_position_embeddings=514, **sizes
    )
    config.initializer_range = spread
    return _saved(folder, transformers.AutoModel.from_config, config, wrapped)
