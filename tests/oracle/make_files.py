"""Writes `times.*`, `percent.*` and `filtered.xls` in tests/fixtures/files, sharing no code with the readers.

Needs pandas, pyreadstat, xlwt and odfpy.
"""

from datetime import date, datetime, time
from itertools import groupby
from pathlib import Path

import pandas as pd
import pyreadstat
import xlwt
from odf import opendocument, table

OUTPUT_DIRECTORY = Path(__file__).parent.parent / "fixtures" / "files"
DATES = [date(1955, 3, 1), date(2024, 2, 29), date(1999, 12, 31)]
TIMES = [time(0, 1, 1), time(1, 0, 0), time(23, 59, 59)]
TIMESTAMPS = [datetime.combine(day, clock) for day, clock in zip(DATES, TIMES, strict=True)]
NAMES = ["date", "timestamp", "time", "group"]
PERCENT_NAMES = ["x", "mixed", "typed", "uniform"]
# A float is a percent cell.
PERCENT_ROWS = [[1, 12, "9.08%", 0.5], [4, 0.25, 0.25, 0.25], [9, 0.375, 0.375, 0.125], [16, 0.5, 0.5, 0.75]]


def write_spss() -> None:
    frame = pd.DataFrame({"date": DATES, "timestamp": TIMESTAMPS, "time": TIMES, "group": [1, 2, 3]})
    # The first two labels are each other's codes.
    labels = {"group": {1: "2", 2: "1", 3: "Yes, often"}}
    frame["coded_date"] = [99.0, 12_219_379_200.0, 99.0]
    pyreadstat.write_sav(
        frame,
        OUTPUT_DIRECTORY / "times.sav",
        variable_value_labels=labels,
        variable_format={"coded_date": "DATE11"},
        missing_ranges={"coded_date": [99]},
    )


def write_stata() -> None:
    timestamps = pd.to_datetime(TIMESTAMPS)
    frame = pd.DataFrame({"date": pd.to_datetime(DATES), "timestamp": timestamps, "month": timestamps})
    frame["score"] = pd.Series([0.1, 2.1315, 3], dtype="float32")
    frame["essay"] = ["é" * 3000, "", "b"]
    frame.to_stata(
        OUTPUT_DIRECTORY / "times.dta",
        write_index=False,
        version=118,
        convert_dates={"date": "td", "timestamp": "tc", "month": "tm"},
        convert_strl=["essay"],
    )


def write_xls() -> None:
    """The last column is one merged range."""
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Data")
    for column, name in enumerate(NAMES):
        sheet.write(0, column, name)
    formats = ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss"]
    for column, values in enumerate([DATES, TIMESTAMPS, TIMES]):
        for row, value in enumerate(values, start=1):
            sheet.write(row, column, value, xlwt.easyxf(num_format_str=formats[column]))
    sheet.write_merge(1, 3, 3, 3, 7)
    workbook.save(OUTPUT_DIRECTORY / "times.xls")


def write_filtered_xls() -> None:
    """Each sheet has the numbers 1 to 6, and hides other rows."""
    workbook = xlwt.Workbook()
    for name, hidden_rows in [("First", [2]), ("Second", [3, 4, 6])]:
        sheet = workbook.add_sheet(name)
        sheet.write(0, 0, "x")
        for row in range(1, 7):
            sheet.write(row, 0, row)
            sheet.row(row).hidden = row in hidden_rows
    workbook.save(OUTPUT_DIRECTORY / "filtered.xls")


def write_ods() -> None:
    """The last column is one merged range, and a filter hides the second row of data."""
    sheet = table.Table(name="Data")
    header = table.TableRow()
    for name in NAMES:
        header.addElement(table.TableCell(valuetype="string", stringvalue=name))
    sheet.addElement(header)
    for index in range(len(DATES)):
        row = table.TableRow(visibility="filter" if index == 1 else "visible")
        row.addElement(table.TableCell(valuetype="date", datevalue=DATES[index].isoformat()))
        row.addElement(table.TableCell(valuetype="date", datevalue=TIMESTAMPS[index].isoformat()))
        row.addElement(table.TableCell(valuetype="time", timevalue=TIMES[index].strftime("PT%HH%MM%SS")))
        merged_cell = table.TableCell(valuetype="float", value=7, numberrowsspanned=3)
        row.addElement(merged_cell if index == 0 else table.CoveredTableCell())
        sheet.addElement(row)
    document = opendocument.OpenDocumentSpreadsheet()
    document.spreadsheet.addElement(sheet)
    document.save(str(OUTPUT_DIRECTORY / "times.ods"))


def write_percent_xls() -> None:
    """Odd rows have a built-in format, and even rows one that is not ASCII."""
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Data")
    for row, values in enumerate([PERCENT_NAMES, *PERCENT_ROWS]):
        for column, value in enumerate(values):
            percent_format = "0%" if row % 2 else '0.0%" ≈"'
            number_format = percent_format if isinstance(value, float) else '0" %"'
            sheet.write(row, column, value, xlwt.easyxf(num_format_str=number_format))
    workbook.save(OUTPUT_DIRECTORY / "percent.xls")


def write_percent_ods() -> None:
    """Equal neighbours are one repeated cell."""
    sheet = table.Table(name="Data")
    for values in [PERCENT_NAMES, *PERCENT_ROWS]:
        row = table.TableRow()
        for value, run in groupby(values):
            value_type = {str: "string", int: "float", float: "percentage"}[type(value)]
            content = {"stringvalue" if isinstance(value, str) else "value": value}
            row.addElement(table.TableCell(valuetype=value_type, numbercolumnsrepeated=len(list(run)), **content))
        sheet.addElement(row)
    document = opendocument.OpenDocumentSpreadsheet()
    document.spreadsheet.addElement(sheet)
    document.save(str(OUTPUT_DIRECTORY / "percent.ods"))


if __name__ == "__main__":
    write_spss()
    write_stata()
    write_xls()
    write_filtered_xls()
    write_ods()
    write_percent_xls()
    write_percent_ods()
