"""Each family's real architecture at toy size, with a template as strict as the family's own."""

from helpers import SMALL_MODEL

LLAMA_TEMPLATE = (
    "{{ bos_token }}<|im_start|>system\nToday Date: "
    "{{ date_string if date_string is defined else strftime_now('%d %b %Y') }}<|im_end|>"
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
GEMMA_TEMPLATE = (
    "{{ bos_token }}{% for m in messages %}"
    "{% if m.role == 'system' %}{{ raise_exception('No system role') }}{% endif %}"
    "{% if (m.role == 'user') != (loop.index0 % 2 == 0) %}"
    "{{ raise_exception('Roles must alternate') }}{% endif %}"
    "<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>model\n{% endif %}"
)
OTHERS = ("qwen2", "qwen3", "mistral", "phi3", "smollm3", "gpt_neox")
FAMILIES = ("llama3.1", "gemma2", "gemma3", "gemma3-vision", *OTHERS)


def make_tiny_model(family, folder):
    if folder.exists():
        return folder
    import torch
    import transformers as tf
    from tokenizers import Tokenizer, processors

    from agents.model.files import find_model

    shape = {
        "vocab_size": 49152,
        "hidden_size": 64,
        "intermediate_size": 128,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "head_dim": 16,
        "initializer_range": 0.2,
    }
    # Shorter than any prompt, so that cached prefixes reach beyond it.
    windows = {"sliding_window": 16, "layer_types": ["sliding_attention", "full_attention"]}
    if family == "llama3.1":
        rope = {"rope_type": "llama3", "rope_theta": 500000.0, "factor": 8.0}
        rope |= {"low_freq_factor": 1.0, "high_freq_factor": 4.0}
        rope |= {"original_max_position_embeddings": 64}
        config = tf.LlamaConfig(**shape, rope_parameters=rope)
    elif family in OTHERS:
        tokens = {"pad_token_id": None, "bos_token_id": 0, "eos_token_id": 2}
        config = tf.AutoConfig.for_model(family, **shape, **tokens)
    elif family == "gemma2":
        config = tf.Gemma2Config(**shape, final_logit_softcapping=5.0)
    elif family == "gemma3":
        config = tf.Gemma3TextConfig(**shape, **windows)
    else:
        vision = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1}
        vision |= {"num_attention_heads": 2, "image_size": 28, "patch_size": 14}
        config = tf.Gemma3Config(
            text_config=shape | windows, vision_config=vision, mm_tokens_per_image=4
        )
    torch.manual_seed(0)
    tf.AutoModelForCausalLM.from_config(config).to(torch.bfloat16).save_pretrained(folder)

    pieces = Tokenizer.from_file(str(find_model(SMALL_MODEL, weights=False) / "tokenizer.json"))
    # Like the real ones, it adds a BOS although the template has one too.
    pieces.post_processor = processors.TemplateProcessing(
        single="<|endoftext|> $A", special_tokens=[("<|endoftext|>", 0)]
    )
    tf.PreTrainedTokenizerFast(
        tokenizer_object=pieces,
        bos_token="<|endoftext|>",
        eos_token="<|im_end|>",
        chat_template=GEMMA_TEMPLATE if family.startswith("gemma") else LLAMA_TEMPLATE,
    ).save_pretrained(folder)
    return folder


def make_adapter(model, folder):
    import peft
    import torch
    import transformers

    torch.manual_seed(1)
    config = peft.LoraConfig(r=4, target_modules=["q_proj", "v_proj"], init_lora_weights=False)
    network = transformers.AutoModelForCausalLM.from_pretrained(model, dtype=torch.float32)
    peft.get_peft_model(network, config).save_pretrained(folder)
    return folder
