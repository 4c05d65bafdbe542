"""Take the pictures of the README and the tour: ``make screenshots``."""

from pathlib import Path

from tests.browser import driver

IMAGES = Path(__file__).parent / "images"


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    driver.wait_up_to(600)
    with driver.chromium() as browser, driver.server() as address:
        tab = driver.Visitor(browser, address, size=(1440, 960))

        def take(name: str) -> None:
            tab.main.evaluate("main => main.scrollTo(0, 0)")
            tab.screenshot(IMAGES / f"{name}.png")

        take("playground")
        tab.choose("Table", "Card fraud")
        tab.go("Data")
        take("data")
        tab.go("Compare")
        tab.click("Run the study")
        tab.sees("Choose its threshold")
        take("compare")
        tab.click("Choose its threshold")
        tab.choose("Rule", "Least cost")
        take("threshold")
        tab.go("Present")
        tab.click_text("The decision")
        take("present")
        tab.go("Export")
        take("export")
        tab = driver.Visitor(browser, address, "learn?lesson=4", size=(1440, 960))
        tab.main.locator("[class*='_step'] button").last.click()
        take("learn")


if __name__ == "__main__":
    main()
