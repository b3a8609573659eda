module console

go 1.22
