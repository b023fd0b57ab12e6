"""Pages and files made from the gradebook: feedback, grades and the class report."""
