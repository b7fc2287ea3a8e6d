receiveData(null);
