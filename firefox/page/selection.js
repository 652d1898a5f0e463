// Narrows the walk to what the person has highlighted.

export class Highlight {
  /** @type {Map<Node, Range[]>} */
  #rangesByRoot = new Map();

  /** @param {Node} root A document or a shadow root. */
  #rangesIn(root) {
    let ranges = this.#rangesByRoot.get(root);
    if (ranges) return ranges;
    // Chromium keeps a shadow root's selection on the root; Firefox reports it through the document.
    const holder = /** @type {Document} */ ("getSelection" in root ? root : root.ownerDocument);
    const selection = holder.getSelection();
    ranges = Array.from({ length: selection?.rangeCount ?? 0 }, (_, index) =>
      /** @type {Selection} */ (selection).getRangeAt(index),
    );
    ranges = ranges.filter((range) => !range.collapsed && range.startContainer.getRootNode() === root);
    this.#rangesByRoot.set(root, ranges);
    return ranges;
  }

  /**
   * Whether the highlight is elsewhere in the element's document. With none there, it may be in any frame or shadow root.
   * @param {Element} element
   */
  misses(element) {
    const root = element.getRootNode();
    const ranges = root.nodeType === Node.DOCUMENT_NODE ? this.#rangesIn(root) : [];
    return ranges.length > 0 && !ranges.some((range) => range.intersectsNode(element));
  }

  /**
   * The highlighted part of a node's text.
   * @param {Node} node
   * @param {string} text
   */
  partOf(node, text) {
    /** @type {Node | undefined} */
    let inner = node;
    while (inner) {
      /** @type {Node} */
      const target = inner;
      const root = target.getRootNode();
      const ranges = this.#rangesIn(root).filter((range) => range.intersectsNode(target));
      if (target === node && ranges.length) {
        return ranges
          .map((range) =>
            text.slice(
              range.startContainer === node ? range.startOffset : 0,
              range.endContainer === node ? range.endOffset : undefined,
            ),
          )
          .join(" ");
      }
      // A shadow tree is highlighted when a range takes in its whole host.
      if (ranges.some((range) => !target.contains(range.startContainer) && !target.contains(range.endContainer)))
        return text;
      inner = root.nodeType === Node.DOCUMENT_FRAGMENT_NODE ? /** @type {ShadowRoot} */ (root).host : undefined;
    }
    return "";
  }
}
