"""Serves SmolVLM on loopback with OpenAI's chat API, and prints its port. Under /blind it loses every picture."""

import base64
import io
import json
from http.server import BaseHTTPRequestHandler, HTTPServer

import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor

NAME = "HuggingFaceTB/SmolVLM-256M-Instruct"
MAX_TOKENS = 60

processor = AutoProcessor.from_pretrained(NAME, do_image_splitting=False)
model = AutoModelForImageTextToText.from_pretrained(NAME, dtype=torch.float32)


def read_part(part):
    if part["type"] == "text":
        return part
    data = base64.b64decode(part["image_url"]["url"].split(",")[1])
    return {"type": "image", "image": Image.open(io.BytesIO(data)).convert("RGB")}


def complete(messages, is_blind):
    for message in messages:
        content = message["content"]
        parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
        message["content"] = [read_part(part) for part in parts if part["type"] == "text" or not is_blind]
    inputs = processor.apply_chat_template(
        messages, add_generation_prompt=True, tokenize=True, return_dict=True, return_tensors="pt"
    )
    tokens = model.generate(**inputs, max_new_tokens=MAX_TOKENS, do_sample=False)[0, inputs["input_ids"].shape[1] :]
    message = {"role": "assistant", "content": processor.decode(tokens, skip_special_tokens=True).strip()}
    return {"choices": [{"message": message, "finish_reason": "stop" if len(tokens) < MAX_TOKENS else "length"}]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        reply = complete(request["messages"], self.path.startswith("/blind"))
        self.send_response_only(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


server = HTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
