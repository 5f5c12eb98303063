.long from_include
.bogus