// The browser's non-extractable keys, which only IndexedDB can store.

const STORE = "keys";
const ENTRY = "link";

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} use
 * @returns {Promise<T>}
 */
function transact(mode, use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("tabgrant", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      try {
        const transaction = opening.result.transaction(STORE, mode, { durability: "strict" });
        const request = use(transaction.objectStore(STORE));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
      } catch (error) {
        reject(error);
      } finally {
        opening.result.close();
      }
    };
  });
}

/** @returns {Promise<CryptoKeyPair[]>} */
export const loadKeys = async () => (await transact("readonly", (store) => store.get(ENTRY))) ?? [];

/** @param {CryptoKeyPair[]} keys */
export const storeKeys = (keys) => transact("readwrite", (store) => store.put(keys, ENTRY));
