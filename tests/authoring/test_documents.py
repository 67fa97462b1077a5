from io import BytesIO

import docx
import pytest
from docx.oxml import OxmlElement
from openpyxl import Workbook
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from core.authoring.documents import read_document
from core.domain.base import RefusedError


def saved(write):
    write(file := BytesIO())
    return file.getvalue()


def pdf(*pages, password=None):
    writer = PdfWriter()
    font = {
        NameObject("/Subtype"): NameObject("/Type1"),
        NameObject("/BaseFont"): NameObject("/Helvetica"),
    }
    fonts = DictionaryObject({NameObject("/F"): DictionaryObject(font)})
    for text in pages:
        page = writer.add_blank_page(300, 300)
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        content = DecodedStreamObject()
        content.set_data(f"BT /F 12 Tf 10 10 Td ({text}) Tj ET".encode())
        page.replace_contents(content)
    if password:
        writer.encrypt(password)
    return saved(writer.write)


def test_a_text_file_is_read_in_its_own_encoding():
    text = "Доставка стоит 300 рублей.\nВозврат возможен в течение месяца."
    data = (text + "\n").replace("\n", "\r\n").encode("cp1251")
    assert read_document(data, "Правила.md").text == text


def test_a_word_file_gives_paragraphs_tracked_insertions_and_tables_in_order():
    document = docx.Document()
    paragraph = document.add_paragraph("Returns take ")
    paragraph._p.append(insertion := OxmlElement("w:ins"))
    insertion.append(paragraph.add_run("30 days.")._r)
    table = document.add_table(2, 3)
    for place, text in enumerate(["Item", "Price", "Colour", "Lamp", "$40", "Red"]):
        table.cell(*divmod(place, 3)).text = text
    document.add_paragraph("The end.")
    assert read_document(saved(document.save), "policy.docx").text.split("\n") == [
        "Returns take 30 days.",
        "Item | Price | Colour",
        "Item: Lamp; Price: $40; Colour: Red",
        "The end.",
    ]


def test_a_price_list_keeps_its_currencies_and_percentages():
    workbook = Workbook()
    sheet = workbook.active
    for row in [["Prices"], [], ["Item", "Price", "Discount"], ["Lamp", 40.5, 0.1]]:
        sheet.append(row)
    sheet["B4"].number_format, sheet["C4"].number_format = "#,##0.00 [$€-407]", "0%"
    costs = workbook.create_sheet("Costs")
    costs["A1"], costs.sheet_state = "Lamp costs us 12", "hidden"
    document = read_document(saved(workbook.save), "prices.xlsx")
    assert document.text.endswith("\nItem: Lamp; Price: 40.50 €; Discount: 10%")
    assert document.warnings == ("The hidden sheet “Costs” was left out.",)


def test_a_pdf_says_which_pages_gave_no_text():
    document = read_document(pdf("Delivery costs $5.", "", "No cash."), "policy.pdf")
    assert document.text == "Delivery costs $5.\n\nNo cash."
    assert document.warnings == ("These pages have no text and were left out: 2.",)


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (pdf(""), "scan.pdf", "no text"),
        (b"", "empty.txt", "no text"),
        (pdf("Text", password="secret"), "locked.pdf", "password"),
        (b"%PDF-1.7 cut off", "broken.pdf", "cannot be read"),
        (b"PK\x03\x04 cut off", "broken.docx", "cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_gives_no_text_is_refused(data, name, cause):
    with pytest.raises(RefusedError, match=cause):
        read_document(data, name)
