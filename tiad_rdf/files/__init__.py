"""Files and servers: opening, writing whole, archives, safe XML, locks, the cache and the HTTP client."""
