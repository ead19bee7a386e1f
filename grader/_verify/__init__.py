"""`grade verify`: tests the tests of an assignment."""
