// A result as people type it. typed_number.py does the same for homework, and one test holds both.

const GROUPED = /^[-+]?[1-9]\d{0,2}([,.' ])\d{3}(\1\d{3})*$/;
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/;

function part(text, isCount) {
  const digits = isCount && GROUPED.test(text) ? text.replace(/[,.' ]/g, "") : text.replaceAll(",", ".");
  return DECIMAL.test(digits) ? Number(digits) : NaN;
}

/** 0,58 and 58% and 7/12, in full-width too. Only in a count does 1,536 mean thousands. */
export function readResult(typed, isCount) {
  const plain = typed
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[−–—]/g, "-")
    .replace(/[⁄÷]/g, "/")
    .replace(/[。·٫]/g, ".")
    .replace(/\u200b|^[\s=≈~]+|(mib)?[\s.]*$/g, "")
    .replace(/\s*([-+/%])\s*/g, "$1")
    .trim();
  const parts = plain.replace(/%$/, "").split("/");
  const [above, below = 1] = parts.map((one) => part(one, isCount));
  const value = above / below / (plain.endsWith("%") ? 100 : 1);
  return parts.length <= 2 && Number.isFinite(value) ? value : null;
}
