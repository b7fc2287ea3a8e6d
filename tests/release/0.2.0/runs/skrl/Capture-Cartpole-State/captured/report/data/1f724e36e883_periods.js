receiveData([]);
