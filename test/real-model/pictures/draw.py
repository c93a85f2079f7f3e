"""Draws the pictures that the cases ask about, into the given folder. No name gives an answer away."""

import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont


def draw(name, paint):
    picture = Image.new("RGB", (512, 512), "white")
    paint(ImageDraw.Draw(picture))
    picture.save(Path(sys.argv[1]) / name)


def write(text):
    return lambda pen: pen.text((256, 256), text, "black", ImageFont.load_default(72), anchor="mm")


draw("1.png", lambda pen: pen.ellipse((96, 96, 416, 416), "green"))
draw("2.png", lambda pen: pen.polygon([(256, 80), (80, 420), (432, 420)], "blue"))
draw("3.png", write("Order 1042"))
draw("4.jpg", write("Total: $37"))
draw("5.webp", write("FRAGILE"))
