"""The decoding grammar of docs/seq2seq.md, written again for Transformers' beam search."""

import torch
from transformers import LogitsProcessor

MAX_DEPTH = 32


class Vocabulary:
    def __init__(self, tokenizer, scheme):
        find = tokenizer.get_vocab().get
        labels = [label.lower() for label in scheme["roles"] + scheme["types"]]
        self.closing = {find(f"<{label}>"): find(f"</{label}>") for label in labels}
        self.separator = find("▁|") or find("<sep>")
        self.copy, self.end = find("<copy>"), tokenizer.eos_token_id
        self.sentence, self.sentence_end = find("<sentence>"), find("</sentence>")
        numbers = tokenizer([str(n) for n in range(500)], add_special_tokens=False).input_ids
        self.digits = {piece for number in numbers for piece in number}
        self.longest_number = max(map(len, numbers))

    def candidates(self, source, copying):
        tags = {*self.closing, *self.closing.values(), self.separator}
        return sorted(tags | self.digits | ({self.copy} if copying else set(source)))


class Constraints(LogitsProcessor):
    def __init__(self, vocabulary, source, copying, full_softmax, limit):
        self.v, self.source, self.copying, self.limit = vocabulary, source, copying, limit
        self.candidates = None if full_softmax else vocabulary.candidates(source, copying)

    def replay(self, output):
        """The state after this output, and its labels."""
        cursor, stack, empty, digits, labels = 0, [], False, None, list(output)
        for index, token in enumerate(output):
            if digits is not None:
                digits = None if token == stack[-1] else digits + 1
                stack = stack if digits is not None else stack[:-1]
            elif token == self.v.separator:
                digits = 0
            elif token in self.v.closing:
                stack, empty = [*stack, self.v.closing[token]], True
            else:
                cursor, empty = self.source.index(token, cursor) + 1, False
                labels[index] = self.v.copy if self.copying else token
        return cursor, stack, empty, digits, labels

    def allowed(self, output):
        """Maps each token that may follow to the label whose score it gets."""
        v = self.v
        cursor, stack, empty, digits, _ = self.replay(output)
        if digits is not None:
            more = v.digits if digits < v.longest_number else set()
            return {token: token for token in more | ({stack[-1]} if digits else set())}
        rest = self.source[cursor:]
        if rest[0] == v.sentence:
            return {v.sentence: v.sentence}
        stop = next(i for i, piece in enumerate(rest) if piece in (v.sentence_end, v.end))
        exhausted = len(output) >= self.limit
        tokens = [v.separator] if stack and not empty else []
        if tokens and exhausted:
            return {v.separator: v.separator}
        if stop > 0 and not exhausted and len(stack) < MAX_DEPTH:
            tokens += v.closing
        if self.copying:
            return {t: t for t in tokens} | ({rest[0]: v.copy} if stop > 0 or not stack else {})
        tokens += rest[:stop] if stack else []
        if not stack or not (empty or len(rest) == stop + 2):
            tokens.append(rest[stop])
        return {token: token for token in tokens}

    def __call__(self, input_ids, scores):
        if self.candidates:
            scores = scores - scores[:, self.candidates].logsumexp(1, keepdim=True)
        masked = torch.full_like(scores, -torch.inf)
        for row, ids in enumerate(input_ids.tolist()):
            try:
                allowed = self.allowed(ids[1:])
            except (ValueError, IndexError):
                continue  # a beam that only fills the width, with a score of minus infinity
            masked[row, list(allowed)] = scores[row, list(allowed.values())]
        return masked
