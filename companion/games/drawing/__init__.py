"""The games' art as plain values, which the kit prints and phones show. Lengths are mm; y runs down."""
