//! A dock that draws nothing: the tree, its solver, the drop rules and the layout spelling.
