import pandas as pd
from playwright.sync_api import expect

from tests.tables import claims


def test_a_leak_stays_visible_until_it_is_fixed_and_edits_hold_on_every_page(visit, tmp_path):
    frame = claims()
    frame.insert(1, "refunded", frame["fraud"] == "yes")
    frame.to_csv(tmp_path / "claims.csv", index=False)
    visitor = visit()
    visitor.upload(tmp_path / "claims.csv")
    visitor.sees("“refunded” may give the answer away")

    visitor.go("Data")
    visitor.sees("The model sees 5 of them")
    visitor.click("Ignore it")
    visitor.click("Split by it")
    visitor.sees("The model sees 4 of them")

    # The editor is a canvas: the role of its fifth row, amount, is reached with the keyboard.
    editor = visitor.page.get_by_test_id("stDataFrame").first
    editor.scroll_into_view_if_needed()
    editor.click(position={"x": 30, "y": 50})
    for key in (*["ArrowDown"] * 4, "ArrowRight", "Enter"):
        visitor.page.keyboard.press(key, delay=100)
    visitor.page.get_by_role("option", name="ignored").click()
    visitor.sees("The model sees 3 of them")

    visitor.go("Playground")
    visitor.sees("600 rows and 3 inputs")
    visitor.sees("with each “customer_id” on one side only")
    expect(visitor.main).not_to_contain_text("give the answer away")


def test_a_bad_file_names_its_cause_and_loses_nothing(visit, tmp_path):
    claims().to_csv(tmp_path / "claims.csv", index=False)
    visitor = visit("data")
    visitor.upload(tmp_path / "claims.csv")
    visitor.choose("Time column", "filed")
    for name, content, cause in (
        ("empty.csv", b"", "empty"),
        ("picture.csv", bytes(range(256)) * 20, "binary"),
        ("one.csv", claims().assign(fraud="no").to_csv(index=False).encode(), "only one class"),
    ):
        (tmp_path / name).write_bytes(content)
        visitor.upload(tmp_path / name)
        visitor.sees(f"{name} was not loaded")
        expect(visitor.page.get_by_test_id("stAlertContentError")).to_contain_text(cause)
        visitor.sees("claims.csv: 600 rows")
        visitor.sees("Split by “filed”")


def test_an_ambiguous_file_offers_the_setting(visit, tmp_path):
    days = [f"{1 + n % 12:02d}/{1 + n // 50:02d}/2024" for n in range(600)]
    claims().assign(filed=days).to_csv(tmp_path / "dates.csv", index=False)
    visitor = visit("data")
    visitor.upload(tmp_path / "dates.csv")
    visitor.click("Date order: day-first")
    visitor.sees("dates.csv: 600 rows")


def test_a_workbook_opens_on_its_data_and_offers_its_sheets(visit, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"about": ["Claims", "2024"]}).to_excel(book, sheet_name="Notes", index=False)
        claims().to_excel(book, sheet_name="All", index=False)
        claims(200, 30).to_excel(book, sheet_name="Some", index=False)
    visitor = visit("data")
    visitor.upload(tmp_path / "book.xlsx")
    visitor.sees("book.xlsx: 600 rows")
    visitor.choose("Sheet", "Some")
    visitor.sees("book.xlsx: 200 rows")
