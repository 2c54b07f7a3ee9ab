"""Every function that one small mechanical edit makes of a solution."""

import ast
from copy import deepcopy

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
}
COMPARISONS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.GtE, ast.LtE],
    ast.NotEq: [ast.Eq, ast.Gt, ast.Lt],
}
FUNCTIONS = {
    "mean": ["sum", "max", "median"],
    "nanmean": ["nanmedian", "mean"],
    "median": ["mean"],
    "sum": ["mean"],
    "std": ["var"],
    "max": ["min", "mean"],
    "min": ["max"],
    "nanmin": ["min"],
    "nanmax": ["max"],
    "maximum": ["minimum"],
    "argmax": ["argmin"],
    "argmin": ["argmax"],
    "zeros": ["ones"],
    "log": ["log2"],
}


def changed(node, **fields):
    return type(node)(**{name: getattr(node, name, None) for name in node._fields} | fields)


def replacements(node, parameters):
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(value=float(value)):
            yield from (ast.Constant(value * 1.1 or 0.1), ast.Constant(value * 0.9 or -0.1))
        case ast.Constant(value=str(value)):
            yield ast.Constant(f"not {value}")
        case ast.BinOp(left=left, op=op, right=right):
            yield from (changed(node, op=other()) for other in OPERATORS[type(op)])
            yield from (left, right)
        case ast.AugAssign(op=op):
            yield from (changed(node, op=other()) for other in OPERATORS[type(op)])
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Compare(ops=[op]):
            yield from (changed(node, ops=[other()]) for other in COMPARISONS[type(op)])
        case ast.If(test=_) | ast.IfExp(test=_):
            yield from (changed(node, test=ast.Constant(value)) for value in (True, False))
        case ast.Attribute(attr="T", value=value):
            yield value
        case ast.Attribute(attr=name):
            yield from (changed(node, attr=other) for other in FUNCTIONS.get(name, []))
        case ast.Name(id=name, ctx=ast.Load()):
            others = parameters if name in parameters else FUNCTIONS.get(name, [])
            yield from (changed(node, id=other) for other in others if other != name)
        case ast.Call(func=function, args=args, keywords=keywords):
            for left_out in keywords:
                yield changed(node, keywords=[k for k in keywords if k is not left_out])
            if len(args) == 1:
                yield args[0]
            elif not args and isinstance(function, ast.Attribute):
                yield function.value


class Swap(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(source):
    """Pairs of the line that changed, and the whole new function."""
    tree = ast.parse(source)
    parameters = [argument.arg for argument in tree.body[0].args.args]
    lines = ast.unparse(tree).splitlines()
    for place, node in enumerate(ast.walk(tree)):
        for new in replacements(node, parameters):
            copy = deepcopy(tree)
            old = list(ast.walk(copy))[place]
            mutant = ast.unparse(ast.fix_missing_locations(Swap(old, deepcopy(new)).visit(copy)))
            yield next(line.strip() for line in mutant.splitlines() if line not in lines), mutant
