"""From a source file to a graph, with a report of every choice made and every row changed."""
