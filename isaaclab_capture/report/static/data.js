// Loading data when it is first shown. A page on disk can't fetch(), so data arrives as scripts.
"use strict";

const KEPT_FILES = 48;
const dataFiles = new Map();

function receiveData(value) {
  document.currentScript.deliver(value);
}

function requestData(address) {
  return new Promise((resolve, reject) => {
    const script = html("script", { src: address });
    script.deliver = (value) => (value?.error ? reject(new Error(value.error)) : resolve(value));
    script.onload = () => script.remove();
    script.onerror = () => {
      script.remove();
      reject(new Error("Part of this report is missing. Run isaaclab-capture report again, and reload."));
    };
    document.head.append(script);
  });
}

function loadData(address) {
  const loading = dataFiles.get(address) ?? requestData(address);
  loading.catch(() => dataFiles.delete(address));
  dataFiles.delete(address);
  dataFiles.set(address, loading);
  if (dataFiles.size > KEPT_FILES) dataFiles.delete(dataFiles.keys().next().value);
  return loading;
}

/** A long list, whose pages are loaded singly. In its address, * stands for a page's number. */
class PagedList {
  constructor(address) {
    this.address = address;
    this.unsettled = new Set();
    this.settledPages = [];
  }

  async page(number) {
    const address = this.address.replace("*", number);
    this.unsettled.add(address); // already while it loads, since the run may go on meanwhile
    const page = await loadData(address);
    if (page.is_settled) this.unsettled.delete(address);
    return page;
  }

  async all() {
    const pages = [...this.settledPages];
    while (pages.at(-1)?.has_more !== false) {
      const page = await this.page(pages.length);
      if (page.is_settled) this.settledPages[pages.length] = page;
      pages.push(page);
    }
    return pages.flatMap((page) => page.items);
  }

  /** A live run has gone on, so what may have changed is loaded again when it is next asked for. */
  outdate() {
    for (const address of this.unsettled) dataFiles.delete(address);
    this.unsettled.clear();
  }
}
