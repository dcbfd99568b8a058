"""What is wrong with a shape. Whoever walks the sentences adds the file and the sentence."""


class ShapeError(Exception):
    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy = cause, remedy


class NoTrees(ShapeError):
    """Not a faulty tree, but something else altogether."""


def unknown_shape(what: str) -> NoTrees:
    return NoTrees(
        f"{what} holds no trees.",
        "Give each sentence as words, heads and labels in lists of those names, "
        "or as a list of tokens that each have a form, a head and a deprel.",
    )
