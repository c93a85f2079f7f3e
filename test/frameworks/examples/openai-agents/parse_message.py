"""Holds a user's message to the types of a provider's own SDK, and prints the parts as those read them."""

import json
import sys

from anthropic.types import DocumentBlockParam, ImageBlockParam, TextBlockParam
from openai.types.chat import ChatCompletionContentPartParam
from openai.types.responses import ResponseInputContentParam
from pydantic import TypeAdapter

PARTS = {
    "openai-chat": ChatCompletionContentPartParam,
    "openai-responses": ResponseInputContentParam,
    "anthropic": DocumentBlockParam | ImageBlockParam | TextBlockParam,
}

adapter = TypeAdapter(list[PARTS[sys.argv[1]]])
print(json.dumps(adapter.validate_python(json.load(sys.stdin))))
