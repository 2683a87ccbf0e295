"""Reads a kit as someone outside would: from the PDF's pixels and text, with a stock decoder."""

import numpy as np
import pypdfium2
import zxingcpp

PX_PER_MM = 5


def page_pixels(pdf, number, px_per_mm=PX_PER_MM):
    page = pypdfium2.PdfDocument(pdf)[number - 1]
    return np.array(page.render(px_per_mm * 25.4 / 72).to_pil().convert("L"))


def page_text(pdf, number):
    return pypdfium2.PdfDocument(pdf)[number - 1].get_textpage().get_text_bounded()


def crop(pixels, box_mm, margin_mm=0.0, px_per_mm=PX_PER_MM):
    x, y, width, height = box_mm
    left, top = (round((edge - margin_mm) * px_per_mm) for edge in (x, y))
    right, foot = (round((edge + margin_mm) * px_per_mm) for edge in (x + width, y + height))
    return pixels[top:foot, left:right]


def square(x, y, side):
    return x - side / 2, y - side / 2, side, side


def codes(pixels):
    return zxingcpp.read_barcodes(np.ascontiguousarray(pixels), formats=zxingcpp.BarcodeFormat.QRCode)


def texts(pixels):
    return [code.text for code in codes(pixels)]
