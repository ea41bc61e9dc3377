"""Small PDFs, written from scratch."""

import zlib


def pdf(lines, info="", trailer=""):
    """One page. A line is a string, or a pair of a type size and a string."""
    sized = [(10, line) if isinstance(line, str) else line for line in lines]
    shown = "".join(f"/F {size} Tf 0 -30 Td ({line}) Tj " for size, line in sized)
    return pdf_drawing(f"BT 30 780 Td {shown}ET".encode(), info, trailer)


def pdf_drawing(content, info="", trailer=""):
    stream = zlib.compress(content)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 840]/Contents 4 0 R"
        b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        b"<</Length %d/Filter/FlateDecode>>stream\n%b\nendstream" % (len(stream), stream),
        f"<<{info}>>".encode(),
    ]
    file, table = b"%PDF-1.4\n", b"xref\n0 6\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    end = f"trailer<</Size 6/Root 1 0 R/Info 5 0 R{trailer}>>\nstartxref\n{len(file)}\n%%EOF\n"
    return file + table + end.encode()
