"""What calamine leaves out of a sheet: number formats, hidden rows and the state of formulas."""
